package dev.miniwal.database.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import java.util.Iterator;
import java.util.List;

/** Reads what a statement within {@code WITH} has returned. That has run by now, and its rows are kept under an owner. */
public record WrittenScan(Object owner, String name, List<Integer> slots) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Iterator<?> rows = ((List<?>) requireNonNull(run.kept(owner))).iterator();
        return () -> {
            run.context().checkCancelled();
            if (!rows.hasNext()) {
                return false;
            }
            Object[] values = (Object[]) rows.next();
            for (int i = 0; i < values.length; i++) {
                row[slots.get(i)] = values[i];
            }
            return true;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Rows Returned by " + name;
    }
}
