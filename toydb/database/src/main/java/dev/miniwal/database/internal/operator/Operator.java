package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import java.util.List;

/** A step of a plan. It has no state of its own: each {@link #open} starts again, with the slots as they are then. */
public interface Operator {
    Cursor open(Object[] row, Execution run);

    /** Its line of {@code EXPLAIN}. */
    String describe(Deparser sql);

    default List<Operator> inputs() {
        return List.of();
    }
}
