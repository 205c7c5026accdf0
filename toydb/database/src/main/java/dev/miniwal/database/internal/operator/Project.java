package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.type.Footprint;
import java.util.List;

/** Computes values into slots of their own. */
public record Project(Operator input, List<Scalar> values, List<Integer> slots) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Cursor rows = input.open(row, run);
        return () -> {
            boolean more = rows.next();
            long length = 0;
            for (int i = 0; more && i < values.size(); i++) {
                Object value = values.get(i).evaluate(row, run);
                length = Footprint.addLength(length, value);
                row[slots.get(i)] = value;
            }
            return more;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Project: " + sql.list(values);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
