package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import java.util.List;

/**
 * Joins by running the inner side again for each outer row. The conditions are within the inner side, which reads the
 * outer row's slots, and so can look its rows up in an index.
 *
 * @param keepsOuter whether an outer row with no match comes through, with NULLs
 */
public record NestedLoop(Operator outer, Operator inner, boolean keepsOuter, Carried innerSlots) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Cursor outerRows = outer.open(row, run);
        return new Cursor() {
            private Cursor matches = Cursor.EMPTY;

            @Override
            public boolean next() {
                if (matches.next()) {
                    return true;
                }
                while (outerRows.next()) {
                    matches = inner.open(row, run);
                    if (matches.next()) {
                        return true;
                    } else if (keepsOuter) {
                        matches = Cursor.EMPTY;
                        innerSlots.clear(row);
                        return true;
                    }
                }
                return false;
            }
        };
    }

    @Override
    public String describe(Deparser sql) {
        return keepsOuter ? "Nested Loop Left Join" : "Nested Loop";
    }

    @Override
    public List<Operator> inputs() {
        return List.of(outer, inner);
    }
}
