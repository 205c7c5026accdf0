package dev.miniwal.database.internal.expression;

import java.util.BitSet;

/** A query within an expression. It runs over the statement's row, and so sees the columns of the queries around it. */
public interface Subplan {
    Cursor open(Object[] row, Execution run);

    /** The slots of outer queries that it reads. If there are none, it is not correlated. */
    BitSet outerSlots();

    boolean isVolatile();
}
