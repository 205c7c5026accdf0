package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.function.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Repeats each row for the rows of the functions in a select list. They run side by side, and those that end early give
 * NULL. The columns of one function become a record.
 */
public record ProjectSet(Operator input, List<Call> calls, List<Integer> slots) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Cursor rows = input.open(row, run);
        List<Rows> running = new ArrayList<>();
        return () -> {
            while (!advance(running, row, run)) {
                if (!rows.next()) {
                    return false;
                }
                running.clear();
                calls.forEach(call -> running.add(FunctionScan.rowsOf(call, row, run)));
            }
            return true;
        };
    }

    private boolean advance(List<Rows> running, Object[] row, Execution run) {
        run.context().checkCancelled();
        boolean any = false;
        for (int i = 0; i < running.size(); i++) {
            Object[] values = running.get(i).next();
            if (values == null) {
                running.set(i, Rows.NONE);
            }
            row[slots.get(i)] = values == null ? null : values.length == 1 ? values[0] : Arrays.asList(values);
            any |= values != null;
        }
        return any;
    }

    @Override
    public String describe(Deparser sql) {
        return "ProjectSet: " + sql.list(List.copyOf(calls));
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
