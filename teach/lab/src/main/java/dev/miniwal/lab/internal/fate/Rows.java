package dev.miniwal.lab.internal.fate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of some tables, each with a count. As the difference of two states, a count below zero is a row gone. */
final class Rows {
    /** A row, by a hash of its values. A table itself counts as one, so that making an empty one is a change. */
    record Key(String table, long hash) {}

    private final Map<Key, Integer> counts = new HashMap<>();

    /** Reads every logged table. Those that cannot be read are left out, and told to {@code faults}. */
    static Rows read(Connection connection, List<String> faults) {
        Rows rows = new Rows();
        for (String table : loggedTables(connection)) {
            try {
                rows.add(read(connection, table), 1);
            } catch (SqlException unreadable) {
                faults.add("The table " + table + " cannot be read: " + unreadable.getMessage() + ".");
            }
        }
        return rows;
    }

    /** A crash empties the others, and breaks no promise by it. */
    private static List<String> loggedTables(Connection connection) {
        List<String> tables = new ArrayList<>(connection.tables());
        connection
                .prepare("select relname from pg_class where relpersistence = 'u'")
                .query()
                .forEach(row -> tables.remove(row.getString(0)));
        return tables;
    }

    private static Rows read(Connection connection, String table) {
        Rows rows = new Rows();
        rows.add(new Key(table, 0), 1);
        try (Result result = connection
                .prepare("select * from \"" + table.replace("\"", "\"\"") + '"')
                .open()) {
            for (Row row : result) {
                List<@Nullable String> values = new ArrayList<>();
                for (int column = 0; column < result.columns().size(); column++) {
                    values.add(row.getString(column));
                }
                rows.add(
                        new Key(
                                table,
                                UUID.nameUUIDFromBytes(values.toString().getBytes(UTF_8))
                                        .getMostSignificantBits()),
                        1);
            }
        }
        return rows;
    }

    /** A live view, which has no count of zero. */
    Map<Key, Integer> counts() {
        return counts;
    }

    int count(Key key) {
        return counts.getOrDefault(key, 0);
    }

    void add(Rows other, int times) {
        other.counts.forEach((key, count) -> add(key, times * count));
    }

    private void add(Key key, int count) {
        counts.merge(key, count, (one, other) -> one + other == 0 ? null : one + other);
    }

    Rows copy() {
        Rows copy = new Rows();
        copy.counts.putAll(counts);
        return copy;
    }

    Set<String> tables() {
        Set<String> tables = new TreeSet<>();
        counts.keySet().forEach(key -> tables.add(key.table));
        return tables;
    }
}
