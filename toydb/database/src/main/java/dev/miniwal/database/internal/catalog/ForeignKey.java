package dev.miniwal.database.internal.catalog;

import java.util.List;

/**
 * Columns of a table, the child, whose values some row of the parent must have.
 *
 * @param parentIndex the unique index on the parent's columns, which may have them in another order
 */
public record ForeignKey(
        Title title,
        int table,
        List<Integer> columns,
        int parent,
        List<Integer> parentColumns,
        int parentIndex,
        boolean matchFull,
        Rule onDelete,
        Rule onUpdate,
        boolean deferrable,
        boolean deferred,
        boolean valid)
        implements Constraint {
    /** What becomes of the children when their parent goes or changes its key. The order is stored. */
    public enum Rule {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT
    }

    @Override
    public ForeignKey with(Title other, boolean isValid) {
        return new ForeignKey(
                other,
                table,
                columns,
                parent,
                parentColumns,
                parentIndex,
                matchFull,
                onDelete,
                onUpdate,
                deferrable,
                deferred,
                isValid);
    }
}
