package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.type.Footprint;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lets through the first row with each value of the keys. */
public record Distinct(Operator input, List<Scalar> keys) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, "DISTINCT");
        Set<Object> seen = new HashSet<>();
        Cursor rows = input.open(row, run);
        return () -> {
            while (rows.next()) {
                if (seen.add(Scalar.hashKey(keys, true, row, run))) {
                    memory.hold(Footprint.ofRow(Scalar.evaluateAll(keys, row, run)));
                    return true;
                }
            }
            return false;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Distinct: " + sql.list(keys);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
