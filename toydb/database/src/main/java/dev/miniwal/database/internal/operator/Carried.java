package dev.miniwal.database.internal.operator;

import dev.miniwal.database.internal.expression.Cursor;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.type.Footprint;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/** The slots that an operator's input fills and that something reads. */
public final class Carried {
    private final int[] slots;

    public Carried(BitSet slots) {
        this.slots = slots.stream().toArray();
    }

    public Object[] save(Object[] row) {
        Object[] saved = new Object[slots.length];
        for (int i = 0; i < slots.length; i++) {
            saved[i] = row[slots[i]];
        }
        return saved;
    }

    /** Saves them, and accounts for their memory. */
    Object[] save(Object[] row, Execution.Account memory) {
        Object[] saved = save(row);
        memory.hold(Footprint.ofRow(saved));
        return saved;
    }

    public void restore(Object[] saved, Object[] row) {
        for (int i = 0; i < slots.length; i++) {
            row[slots[i]] = saved[i];
        }
    }

    /** Makes them NULL, as an outer join does for a row with no match. */
    public void clear(Object[] row) {
        for (int slot : slots) {
            row[slot] = null;
        }
    }

    /** Puts saved rows back, one at a time. */
    Cursor replay(List<Object[]> saved, Object[] row, Execution run) {
        Iterator<Object[]> rows = saved.iterator();
        return () -> {
            run.context().checkCancelled();
            boolean more = rows.hasNext();
            if (more) {
                restore(rows.next(), row);
            }
            return more;
        };
    }
}
