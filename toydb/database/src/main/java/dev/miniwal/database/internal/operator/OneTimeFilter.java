package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import java.util.List;

/** Does not even start its input, unless a condition holds that none of its rows could change. */
public record OneTimeFilter(Operator input, Scalar condition) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        return condition.holds(row, run) ? input.open(row, run) : Cursor.EMPTY;
    }

    @Override
    public String describe(Deparser sql) {
        return "One-Time Filter: " + sql.sql(condition);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
