package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import java.util.Iterator;
import java.util.List;

/** Rows that are written out. A query with no {@code FROM} reads one that has no columns. */
public record Values(List<List<Scalar>> rows, int first) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Iterator<List<Scalar>> remaining = rows.iterator();
        return () -> {
            run.context().checkCancelled();
            if (!remaining.hasNext()) {
                return false;
            }
            Object[] values = Scalar.evaluateAll(remaining.next(), row, run);
            System.arraycopy(values, 0, row, first, values.length);
            return true;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return rows.get(0).isEmpty() ? "Result" : "Values Scan";
    }
}
