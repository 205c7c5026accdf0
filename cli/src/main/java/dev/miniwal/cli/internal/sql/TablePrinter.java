package dev.miniwal.cli.internal.sql;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Prints a table exactly as {@code psql} does with its default border, so that the two outputs can be compared. */
final class TablePrinter {
    private final Table table;
    private final Layout layout;
    private final PrintWriter out;

    private TablePrinter(Table table, Layout layout, PrintWriter out) {
        this.table = table;
        this.layout = layout;
        this.out = out;
    }

    static void print(Table table, Layout layout, PrintWriter out) {
        TablePrinter printer = new TablePrinter(table, layout, out);
        if (layout.expanded && layout.unaligned) {
            printer.unalignedRecords();
        } else if (layout.expanded) {
            printer.alignedRecords();
        } else if (layout.unaligned) {
            printer.unalignedRows();
        } else {
            printer.alignedRows();
        }
    }

    private void unalignedRows() {
        if (!layout.rowsOnly) {
            out.println(String.join(layout.separator, table.names()));
        }
        table.rows().forEach(row -> out.println(String.join(layout.separator, row)));
        printCount();
    }

    private void unalignedRecords() {
        List<String> names = table.names();
        for (int row = 0; row < table.rows().size(); row++) {
            if (row > 0) {
                out.println();
            }
            for (int column = 0; column < names.size(); column++) {
                out.println(names.get(column)
                        + layout.separator
                        + table.rows().get(row).get(column));
            }
        }
    }

    private void alignedRows() {
        int[] widths = IntStream.range(0, table.columns().size())
                .map(column -> Math.max(Cell.of(table.names().get(column)).width(), valueWidth(column)))
                .toArray();
        if (!layout.rowsOnly) {
            printRow(table.names(), widths, true);
            out.println(Arrays.stream(widths)
                    .mapToObj(width -> "-".repeat(width + 2))
                    .collect(Collectors.joining("+")));
        }
        table.rows().forEach(row -> printRow(row, widths, false));
        printCount();
        out.println();
    }

    /** Headers are centred and numbers set right. A + in the right margin says that a value goes on below. */
    private void printRow(List<String> values, int[] widths, boolean header) {
        List<Cell> cells = values.stream().map(Cell::of).toList();
        int height = cells.stream().mapToInt(cell -> cell.lines().size()).max().orElse(0);
        for (int line = 0; line < height; line++) {
            for (int column = 0; column < widths.length; column++) {
                Cell cell = cells.get(column);
                int spare = widths[column] - Cell.width(cell.line(line));
                boolean setRight =
                        table.holdsNumbers(column) && line < cell.lines().size();
                int before = header ? spare / 2 : setRight ? spare : 0;
                out.print((column == 0 ? " " : "| ") + " ".repeat(before) + cell.line(line));
                if (header || column + 1 < widths.length || cell.continuesAfter(line)) {
                    out.print(" ".repeat(spare - before) + (cell.continuesAfter(line) ? "+" : " "));
                }
            }
            out.println();
        }
    }

    private void alignedRecords() {
        List<Cell> names = table.names().stream().map(Cell::of).toList();
        int nameWidth = names.stream().mapToInt(Cell::width).max().orElse(0);
        int valueWidth =
                IntStream.range(0, names.size()).map(this::valueWidth).max().orElse(0);
        for (int row = 0; row < table.rows().size(); row++) {
            String rule = "-".repeat(nameWidth + 1) + "+" + "-".repeat(valueWidth + 1);
            String title = layout.rowsOnly ? "" : "-[ RECORD " + (row + 1) + " ]";
            if (row > 0 || !layout.rowsOnly) {
                out.println(title + rule.substring(Math.min(title.length(), rule.length())));
            }
            for (int column = 0; column < names.size(); column++) {
                printField(
                        names.get(column),
                        nameWidth,
                        Cell.of(table.rows().get(row).get(column)),
                        valueWidth);
            }
        }
        if (table.rows().isEmpty()) {
            printCount();
        }
        out.println();
    }

    private void printField(Cell name, int nameWidth, Cell value, int valueWidth) {
        for (int line = 0; line < Math.max(name.lines().size(), value.lines().size()); line++) {
            String shown = value.continuesAfter(line) ? pad(value.line(line), valueWidth) + "+" : value.line(line);
            out.println(pad(name.line(line), nameWidth) + " | " + shown);
        }
    }

    private int valueWidth(int column) {
        return table.rows().stream()
                .mapToInt(row -> Cell.of(row.get(column)).width())
                .max()
                .orElse(0);
    }

    private void printCount() {
        if (!layout.rowsOnly) {
            out.println(
                    table.rows().size() == 1 ? "(1 row)" : "(" + table.rows().size() + " rows)");
        }
    }

    private static String pad(String text, int width) {
        return text + " ".repeat(width - Cell.width(text));
    }
}
