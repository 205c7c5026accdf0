package dev.miniwal.database.internal.ddl;

import static dev.miniwal.database.internal.SqlState.CHECK_VIOLATION;
import static dev.miniwal.database.internal.SqlState.NOT_NULL_VIOLATION;
import static dev.miniwal.database.internal.SqlState.UNIQUE_VIOLATION;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.table.TypedIndex;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.internal.write.Violations;
import dev.miniwal.database.sql.SqlException;

/** Holds rows that exist already to what their table's definition says. */
final class Validation {
    private Validation() {}

    /** A check that is not valid yet is left out. */
    static void checkRow(TypedTable table, Object[] row, Execution run) {
        Table definition = table.definition();
        for (int column = 0; column < row.length; column++) {
            Attribute attribute = definition.columns().get(column);
            if (row[column] == null && attribute.notNull()) {
                throw table.about(
                        NOT_NULL_VIOLATION.error("column " + quote(attribute.name()) + " of relation "
                                + quote(definition.name()) + " contains null values"),
                        attribute.name(),
                        null);
            }
        }
        for (TypedTable.TypedCheck check : table.checks()) {
            String name = check.definition().title().name();
            if (check.definition().valid() && !check.admits(row, run)) {
                throw table.about(
                        CHECK_VIOLATION.error("check constraint " + quote(name) + " of relation "
                                + quote(definition.name()) + " is violated by some row"),
                        null,
                        name);
            }
        }
    }

    static SqlException duplicated(TypedTable table, TypedIndex index, Object[] row, Execution run) {
        String name = index.definition().name();
        String detail = Violations.duplicate(table, index, row, run)
                .detail()
                .orElseThrow()
                .replaceFirst("already exists\\.$", "is duplicated.");
        return table.about(
                UNIQUE_VIOLATION
                        .error("could not create unique index " + quote(name))
                        .withDetail(detail),
                null,
                name);
    }
}
