package dev.miniwal.database.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.type.Footprint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code INTERSECT} and {@code EXCEPT}: it counts the rows of the right side, and holds those of the left against the
 * counts. Both sides fill the same slots. Without {@code ALL}, the left side comes with no repeats.
 */
public record SetOp(Operator left, Operator right, boolean intersects, List<Scalar> columns) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, intersects ? "INTERSECT" : "EXCEPT");
        Map<Object, Long> counts = new HashMap<>();
        for (Cursor rows = right.open(row, run); rows.next(); ) {
            if (counts.merge(keyOf(row, run), 1L, Long::sum) == 1) {
                memory.hold(Footprint.ofRow(Scalar.evaluateAll(columns, row, run)));
            }
        }
        Cursor rows = left.open(row, run);
        return () -> {
            while (rows.next()) {
                Long left = counts.computeIfPresent(keyOf(row, run), (key, count) -> count - 1);
                if ((left != null && left >= 0) == intersects) {
                    return true;
                }
            }
            return false;
        };
    }

    private Object keyOf(Object[] row, Execution run) {
        return requireNonNull(Scalar.hashKey(columns, true, row, run));
    }

    @Override
    public String describe(Deparser sql) {
        return intersects ? "Intersect" : "Except";
    }

    @Override
    public List<Operator> inputs() {
        return List.of(left, right);
    }
}
