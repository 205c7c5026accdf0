package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stands in for an index that a correlated subquery lacks. The first time, it scans its input. If it is asked again,
 * it puts the input into a hash table, unless that does not fit. It may give rows with other keys too.
 *
 * @param wanted the outer values that the keys should equal
 */
public record HashLookup(Operator input, List<Scalar> keys, List<Scalar> wanted, Carried slots) implements Operator {
    private static final int ENTRY_BYTES = 96;

    private enum Scanned {
        ONCE,
        AND_TOO_LARGE
    }

    private record Hashed(Map<Object, List<Object[]>> rows) {}

    @Override
    public Cursor open(Object[] row, Execution run) {
        Object state = run.kept(this);
        if (state == null || state == Scanned.ONCE) {
            state = state == null ? Scanned.ONCE : hash(row, run);
            run.keep(this, state);
        }
        if (state instanceof Hashed hashed) {
            return hashed.rows.isEmpty()
                    ? Cursor.EMPTY
                    : slots.replay(
                            hashed.rows.getOrDefault(Scalar.hashKey(wanted, false, row, run), List.of()), row, run);
        }
        return input.open(row, run);
    }

    private Object hash(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, "a subquery");
        Map<Object, List<Object[]>> rows = new HashMap<>();
        for (Cursor all = input.open(row, run); all.next(); ) {
            Object key = Scalar.hashKey(keys, false, row, run);
            Object[] saved = slots.save(row);
            if (!memory.tryHold(ENTRY_BYTES + Footprint.ofRow(saved))) {
                memory.release();
                return Scanned.AND_TOO_LARGE;
            } else if (key != null) {
                rows.computeIfAbsent(key, none -> new ArrayList<>(1)).add(saved);
            }
        }
        return new Hashed(rows);
    }

    @Override
    public String describe(Deparser sql) {
        return "Hash Lookup: " + sql.list(keys);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
