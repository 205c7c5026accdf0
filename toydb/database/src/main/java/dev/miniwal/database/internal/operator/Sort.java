package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Deparser;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts in memory. Under a limit it keeps little more than the rows that are wanted, so any input is small enough.
 *
 * @param limit the limit that the rows will meet, if nothing on the way there drops any
 */
public record Sort(Operator input, List<SortKey> keys, Carried slots, Limit.@Nullable Counts limit)
        implements Operator {
    private static final int MIN_BATCH = 64;

    @Override
    public Cursor open(Object[] row, Execution run) {
        Execution.Account memory = run.account(this, "ORDER BY");
        long wanted = limit == null ? Long.MAX_VALUE : limit.lastRow(row, run);
        Comparator<Object[]> order = SortKey.comparator(keys, run);
        List<Object[]> entries = new ArrayList<>();
        for (Cursor rows = input.open(row, run); rows.next(); ) {
            entries.add(SortKey.evaluate(keys, slots.save(row, memory), row, run));
            if ((entries.size() - MIN_BATCH) / 2 > wanted) {
                entries.sort(order);
                List<Object[]> surplus = entries.subList((int) wanted, entries.size());
                surplus.forEach(dropped -> memory.hold(-Footprint.ofRow(savedIn(dropped))));
                surplus.clear();
            }
        }
        entries.sort(order);
        entries.replaceAll(this::savedIn);
        return slots.replay(entries, row, run);
    }

    private Object[] savedIn(Object[] entry) {
        return (Object[]) entry[keys.size()];
    }

    @Override
    public String describe(Deparser sql) {
        return "Sort: " + SortKey.describe(keys, sql);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(input);
    }
}
