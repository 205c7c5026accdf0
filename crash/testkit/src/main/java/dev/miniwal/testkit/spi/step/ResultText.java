package dev.miniwal.testkit.spi.step;

import static java.util.stream.Collectors.joining;

import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.testkit.spi.stage.Remembered;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A result as the lines of a table. */
final class ResultText {
    private ResultText() {}

    /** Reads to the end, and leaves the first row for {@code remember}. A result with no columns is its tag. */
    static List<String> of(Result result, Remembered memory) {
        List<String> names = result.columns().stream().map(Column::name).toList();
        List<List<String>> table = new ArrayList<>(List.of(names));
        Map<String, String> first = new LinkedHashMap<>();
        for (Row row : result) {
            List<String> cells = new ArrayList<>();
            for (int column = 0; column < names.size(); column++) {
                String value = row.getString(column);
                if (value != null && table.size() == 1) {
                    first.put(names.get(column), value);
                }
                cells.add(value == null ? "NULL" : cellOf(value));
            }
            table.add(cells);
        }
        if (names.isEmpty()) {
            return List.of(result.tag());
        }
        memory.saw(first);
        return layOut(table);
    }

    private static String cellOf(String value) {
        return DiskErrors.shorten(value).replace("\n", "\\n").replace("\r", "\\r");
    }

    private static List<String> layOut(List<List<String>> table) {
        int[] widths = new int[table.get(0).size()];
        table.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        List<String> lines = new ArrayList<>();
        for (List<String> row : table) {
            lines.add(IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(joining(" | "))
                    .stripTrailing());
        }
        lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("-+-")));
        return lines;
    }
}
