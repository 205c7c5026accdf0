package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import java.util.Iterator;
import java.util.List;

/** Reads the rows of a {@code WITH} query into slots of its own. */
public record CteScan(Materialize source, List<Integer> slots) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Iterator<Object[]> rows = source.rows(row, run).iterator();
        return () -> {
            run.context().checkCancelled();
            if (!rows.hasNext()) {
                return false;
            }
            Object[] values = rows.next();
            for (int i = 0; i < values.length; i++) {
                row[slots.get(i)] = values[i];
            }
            return true;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "CTE Scan on " + source.name();
    }

    @Override
    public List<Operator> inputs() {
        return List.of(source);
    }
}
