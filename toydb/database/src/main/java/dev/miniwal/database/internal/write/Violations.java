package dev.miniwal.database.internal.write;

import static dev.miniwal.database.internal.SqlState.CHECK_VIOLATION;
import static dev.miniwal.database.internal.SqlState.FOREIGN_KEY_VIOLATION;
import static dev.miniwal.database.internal.SqlState.NOT_NULL_VIOLATION;
import static dev.miniwal.database.internal.SqlState.RESTRICT_VIOLATION;
import static dev.miniwal.database.internal.SqlState.UNIQUE_VIOLATION;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Check;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The errors for rows that break a constraint, in PostgreSQL's words, which frameworks read. */
public final class Violations {
    private static final int MAX_SHOWN_BYTES = 64;

    private Violations() {}

    static SqlException notNull(TypedTable table, Attribute column, Object[] row, Execution run) {
        return table.about(
                NOT_NULL_VIOLATION
                        .error("null value in column " + quote(column.name()) + " of relation "
                                + quote(table.definition().name()) + " violates not-null constraint")
                        .withDetail(failingRow(table, row, run)),
                column.name(),
                null);
    }

    static SqlException check(TypedTable table, Check check, Object[] row, Execution run) {
        return table.about(
                CHECK_VIOLATION
                        .error("new row for relation "
                                + quote(table.definition().name()) + " violates check constraint "
                                + quote(check.title().name()))
                        .withDetail(failingRow(table, row, run)),
                null,
                check.title().name());
    }

    private static String failingRow(TypedTable table, Object[] row, Execution run) {
        StringJoiner values = new StringJoiner(", ", "Failing row contains (", ").");
        for (int column : table.definition().liveColumns()) {
            String text =
                    text(row[column], table.definition().columns().get(column).type(), run);
            String shown = Unicode.cut(text, MAX_SHOWN_BYTES);
            values.add(shown.equals(text) ? text : shown + "...");
        }
        return values.toString();
    }

    public static SqlException duplicate(TypedTable table, TypedIndex index, Object[] row, Execution run) {
        Table definition = table.definition();
        Deparser sql = new Deparser(
                slot -> Names.quoteIfNeeded(definition.columns().get(slot).name()),
                subplan -> "",
                run.context().zone(),
                true);
        String values = index.keys().stream()
                .map(key -> text(key.evaluate(row, run), key.type(), run))
                .collect(Collectors.joining(", "));
        String name = index.definition().name();
        return table.about(
                UNIQUE_VIOLATION
                        .error("duplicate key value violates unique constraint " + quote(name))
                        .withDetail("Key (" + sql.list(index.keys()) + ")=(" + values + ") already exists."),
                null,
                name);
    }

    static SqlException noParent(Relationship relationship, Object[] key, Execution run) {
        TypedTable child = relationship.child();
        String name = relationship.key().title().name();
        String detail = Arrays.asList(key).contains(null)
                ? "MATCH FULL does not allow mixing of null and nonnull key values."
                : describe(child, relationship.key().columns(), relationship, key, run) + " is not present in table "
                        + quote(relationship.parent().definition().name()) + ".";
        return child.about(
                FOREIGN_KEY_VIOLATION
                        .error("insert or update on table "
                                + quote(child.definition().name()) + " violates foreign key constraint " + quote(name))
                        .withDetail(detail),
                null,
                name);
    }

    static SqlException stillReferenced(Relationship relationship, Object[] key, boolean restricted, Execution run) {
        String child = quote(relationship.child().definition().name());
        String name = relationship.key().title().name();
        SqlException error = (restricted ? RESTRICT_VIOLATION : FOREIGN_KEY_VIOLATION)
                .error("update or delete on table "
                        + quote(relationship.parent().definition().name()) + " violates "
                        + (restricted ? "RESTRICT setting of " : "") + "foreign key constraint " + quote(name)
                        + " on table " + child);
        return relationship
                .child()
                .about(
                        error.withDetail(describe(
                                        relationship.parent(),
                                        relationship.key().parentColumns(),
                                        relationship,
                                        key,
                                        run)
                                + " is " + (restricted ? "" : "still ") + "referenced from table " + child + "."),
                        null,
                        name);
    }

    private static String describe(
            TypedTable table, List<Integer> columns, Relationship relationship, Object[] key, Execution run) {
        return columns.stream()
                        .map(column -> table.definition().columns().get(column).name())
                        .collect(Collectors.joining(", ", "Key (", ")="))
                + IntStream.range(0, key.length)
                        .mapToObj(i -> text(key[i], relationship.typeOf(i), run))
                        .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String text(@Nullable Object value, Type type, Execution run) {
        return value == null
                ? "null"
                : TextForm.format(value, type, run.context().zone());
    }
}
