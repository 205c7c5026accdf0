package dev.miniwal.testkit.spi.scenario;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Compares output with what was expected. Alignment does not count, and three dots stand for any text, or alone on a
 * line for any lines.
 */
final class Expectations {
    private static final String ANYTHING = "...";

    private Expectations() {}

    static boolean match(List<String> expected, List<String> actual) {
        // reached[n] says whether the expected lines so far can account for the first n of the output.
        boolean[] reached = new boolean[actual.size() + 1];
        reached[0] = true;
        for (String line : expected) {
            boolean[] before = reached;
            reached = new boolean[before.length];
            for (int n = 0; n < before.length; n++) {
                reached[n] = line.strip().equals(ANYTHING)
                        ? before[n] || (n > 0 && reached[n - 1])
                        : n > 0 && before[n - 1] && matchLine(line, actual.get(n - 1));
            }
        }
        return reached[actual.size()];
    }

    private static boolean matchLine(String expected, String actual) {
        String text = plain(actual);
        String[] parts = plain(expected).split(Pattern.quote(ANYTHING), -1);
        if (parts.length == 1 || !text.startsWith(parts[0])) {
            return text.equals(plain(expected));
        }
        int at = parts[0].length();
        for (int i = 1; i < parts.length - 1 && at >= 0; i++) {
            at = text.indexOf(parts[i], at);
            at += at < 0 ? 0 : parts[i].length();
        }
        return at >= 0 && text.substring(at).endsWith(parts[parts.length - 1]);
    }

    private static String plain(String line) {
        return line.matches("[-+ ]*--[-+ ]*|-(-\\+--)*") ? "-" : line.strip().replaceAll("\\s+", " ");
    }

    /** The expected lines that did not come, with a minus, and those that came instead, with a plus. */
    static List<String> diff(List<String> expected, List<String> actual) {
        List<String> lines = new ArrayList<>();
        for (var delta : DiffUtils.diff(expected, actual, new MyersDiff<>(Expectations::matchLine), null, true)
                .getDeltas()) {
            boolean same = delta.getType() == DeltaType.EQUAL;
            delta.getSource().getLines().forEach(line -> lines.add((same ? "  | " : "- | ") + line));
            if (!same) {
                delta.getTarget().getLines().forEach(line -> lines.add("+ | " + line));
            }
        }
        return lines;
    }
}
