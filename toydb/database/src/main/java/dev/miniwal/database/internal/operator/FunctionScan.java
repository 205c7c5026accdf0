package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.function.Rows;

/**
 * The rows of a function or a computed relation. A function that returns one value gives one row.
 *
 * @param first the slot of its first column. The one after its last gets the row's number
 */
public record FunctionScan(Call call, int first, int columns) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Rows rows = rowsOf(call, row, run);
        long[] number = {0};
        return () -> {
            run.context().checkCancelled();
            Object[] values = rows.next();
            if (values != null) {
                System.arraycopy(values, 0, row, first, columns);
                row[first + columns] = ++number[0];
            }
            return values != null;
        };
    }

    static Rows rowsOf(Call call, Object[] row, Execution run) {
        Object value = call.evaluate(row, run);
        Rows rows = call.routine().kind() != Routine.Kind.ROWS
                ? Rows.single(value)
                : value == null ? Rows.NONE : (Rows) value;
        run.keep(call, rows);
        return rows;
    }

    @Override
    public String describe(Deparser sql) {
        return "Function Scan on " + sql.sql(call);
    }
}
