package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import java.util.Iterator;
import java.util.List;

/** The rows of each input in turn, which all fill the same slots: {@code UNION ALL}. */
public record Append(List<Operator> inputs) implements Operator {
    @Override
    public Cursor open(Object[] row, Execution run) {
        Iterator<Operator> remaining = inputs.iterator();
        Cursor[] current = {Cursor.EMPTY};
        return () -> {
            while (!current[0].next()) {
                if (!remaining.hasNext()) {
                    return false;
                }
                current[0] = remaining.next().open(row, run);
            }
            return true;
        };
    }

    @Override
    public String describe(Deparser sql) {
        return "Append";
    }
}
