package dev.miniwal.database.internal.catalog;

import dev.miniwal.database.internal.syntax.Names;
import java.util.Map;
import java.util.Set;

/**
 * An expression or a query as it was written, with what its names meant then. So a later rename, a new column or another
 * {@code search_path} changes nothing in it.
 *
 * @param objects the oid for each name of a relation, or of a type after {@code "type "}
 * @param columns for each relation, the numbers of the columns that it uses, and their names
 * @param style the time zone, date order and current time, as far as its literals depend on them
 */
public record StoredSql(
        String sql,
        Map<String, Integer> objects,
        Map<Integer, Map<Integer, String>> columns,
        Map<String, String> style) {
    public static StoredSql of(String sql) {
        return new StoredSql(sql, Map.of(), Map.of(), Map.of());
    }

    /** The default of a serial column. */
    public static StoredSql nextValueOf(Title sequence) {
        String name = Names.quoteIfNeeded(sequence.name());
        return new StoredSql(
                "nextval(" + Names.literal(name) + "::regclass)", Map.of(name, sequence.oid()), Map.of(), Map.of());
    }

    public boolean names(int oid) {
        return objects.containsValue(oid);
    }

    public Set<Integer> columnsOf(int relation) {
        return columns.getOrDefault(relation, Map.of()).keySet();
    }
}
