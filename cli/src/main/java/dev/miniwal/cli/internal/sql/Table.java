package dev.miniwal.cli.internal.sql;

import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** A whole result as text. NULL is the empty string, as in {@code psql}. */
record Table(List<Column> columns, List<List<String>> rows) {
    private static final Set<SqlType> NUMBERS =
            Set.of(SqlType.SMALLINT, SqlType.INTEGER, SqlType.BIGINT, SqlType.NUMERIC, SqlType.DOUBLE);

    /** Reads to the end, which is what commits a statement outside a transaction block. */
    static Table read(Result result) {
        List<List<String>> rows = new ArrayList<>();
        for (Row row : result) {
            rows.add(IntStream.range(0, result.columns().size())
                    .mapToObj(column -> Objects.toString(row.getString(column), ""))
                    .toList());
        }
        return new Table(result.columns(), rows);
    }

    List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    boolean holdsNumbers(int column) {
        return NUMBERS.contains(columns.get(column).type());
    }
}
