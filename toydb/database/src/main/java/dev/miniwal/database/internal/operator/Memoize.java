package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Tuple;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers the one row, or none, that a lookup found for each value of the outer slots that it reads. Many rows that
 * refer to few others then cost what a hash join would. When the memory is used up, it remembers no more.
 */
public record Memoize(Operator lookup, Carried outerSlots, Carried slots) implements Operator {
    private static final Object[] NOT_FOUND = {};
    /** After so many rows, a cache that has rarely hit stops growing. */
    private static final int TRIAL_ROWS = 4096;

    private static final class Cache {
        final Map<Object, Object[]> rows = new HashMap<>();
        final Execution.Account memory;
        long hits;

        Cache(Execution.Account memory) {
            this.memory = memory;
        }
    }

    @Override
    public Cursor open(Object[] row, Execution run) {
        Cache cache = (Cache) run.kept(this);
        if (cache == null) {
            cache = new Cache(run.account(this, "a join"));
            run.keep(this, cache);
        }
        Object[] outer = outerSlots.save(row);
        Object key = outer.length == 1 ? outer[0] : new Tuple(outer);
        Object[] found = cache.rows.get(key);
        if (found == null) {
            found = lookup.open(row, run).next() ? slots.save(row) : NOT_FOUND;
            if (cache.rows.size() < TRIAL_ROWS + 4 * cache.hits
                    && cache.memory.tryHold(Footprint.ofRow(outer) + Footprint.ofRow(found))) {
                cache.rows.put(key, found);
            }
        } else {
            cache.hits++;
        }
        if (found == NOT_FOUND) {
            return Cursor.EMPTY;
        }
        slots.restore(found, row);
        return new Once();
    }

    /** One row, which is in its slots already. */
    private static final class Once implements Cursor {
        private boolean given;

        @Override
        public boolean next() {
            boolean first = !given;
            given = true;
            return first;
        }
    }

    @Override
    public String describe(Deparser sql) {
        return "Memoize";
    }

    @Override
    public List<Operator> inputs() {
        return List.of(lookup);
    }
}
