package dev.miniwal.cli.internal.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** A value as a terminal shows it: lines of printable characters, some of which are two columns wide or none. */
record Cell(List<String> lines) {
    private static final int TAB_STOP = 8;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    static Cell of(String value) {
        return new Cell(
                Arrays.stream(value.split("\n", -1)).map(Cell::printable).toList());
    }

    static int width(CharSequence text) {
        return text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }

    int width() {
        return lines.stream().mapToInt(Cell::width).max().orElse(0);
    }

    /** Empty below the last line. */
    String line(int index) {
        return index < lines.size() ? lines.get(index) : "";
    }

    boolean continuesAfter(int index) {
        return index + 1 < lines.size();
    }

    /** Stored text must not be able to send commands to the reader's terminal. */
    private static String printable(String line) {
        StringBuilder shown = new StringBuilder();
        Matcher control = CONTROL.matcher(line);
        int copied = 0;
        int lastTabStop = 0;
        for (; control.find(); copied = control.end()) {
            shown.append(line, copied, control.start());
            int c = line.charAt(control.start());
            if (c == '\t') {
                shown.append(" ".repeat(TAB_STOP - width(shown.substring(lastTabStop)) % TAB_STOP));
                lastTabStop = shown.length();
            } else {
                shown.append(c == '\r' ? "\\r" : String.format(Locale.ROOT, c < 0x80 ? "\\x%02X" : "\\u%04X", c));
            }
        }
        return copied == 0 ? line : shown.append(line, copied, line.length()).toString();
    }
}
