package dev.miniwal.cli.internal.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jline.utils.WCWidth;

/** A value as a terminal shows it: lines of printable characters, some of which are two columns wide or none. */
record Cell(List<String> lines) {
    private static final int TAB_STOP = 8;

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
        line.codePoints().forEach(c -> {
            if (c == '\t') {
                shown.append(" ".repeat(TAB_STOP - width(shown) % TAB_STOP));
            } else if (c == '\r') {
                shown.append("\\r");
            } else if (Character.isISOControl(c)) {
                shown.append(String.format(Locale.ROOT, c < 0x80 ? "\\x%02X" : "\\u%04X", c));
            } else {
                shown.appendCodePoint(c);
            }
        });
        return shown.toString();
    }
}
