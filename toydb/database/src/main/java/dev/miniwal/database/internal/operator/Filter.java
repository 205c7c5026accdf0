package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import java.util.List;

/** Lets through the rows that meet a condition. */
public record Filter(Operator input, Scalar condition) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Cursor rows = input.open(row, run);
        return () -> {
            while (rows.next()) {
                if (condition.holds(row, run)) {
                    return true;
                }
            }
            return false;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Filter: " + sql.sql(condition);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
