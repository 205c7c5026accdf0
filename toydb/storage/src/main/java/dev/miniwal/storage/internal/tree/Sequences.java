package dev.miniwal.storage.internal.tree;

import dev.miniwal.engine.Transaction;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.spi.error.StorageException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * A tree's counters. The meta page holds a limit for each, some way ahead, and a restart goes on from there. A value is
 * given out only after its limit is logged, so the commit of a row that holds the value flushes the limit too.
 *
 * <pre>
 * number 4, limit 8
 * </pre>
 */
public final class Sequences {
    private static final int MAX_SEQUENCES = 256;
    private static final int VALUES_PER_RECORD = 32;

    /** A record takes at least 64 bytes, so this much log is needed to give out one value. */
    private static final int LEAST_BYTES_PER_VALUE = 2;

    /** The number of the cell that says where a sequence starts which has no cell yet. */
    private static final int UNUSED = Integer.MIN_VALUE;

    private final Tree tree;
    private final Map<Integer, Long> latest;

    public Sequences(Tree tree) {
        this(tree, new ConcurrentSkipListMap<>());
    }

    private Sequences(Tree tree, Map<Integer, Long> latest) {
        this.tree = tree;
        this.latest = latest;
    }

    /** Carries on in a tree that replaces this one. If that is rolled back, the values that it used stay used. */
    public Sequences continueIn(Tree successor, Transaction log) {
        Sequences continued = new Sequences(successor, latest);
        Page meta = tree.latch().read(tree::meta);
        successor.latch().run(() -> {
            for (int slot = 1; slot < meta.count(); slot++) {
                continued.setLimit(meta.intAt(meta.offset(slot)), limitAt(meta, slot), log);
            }
        });
        return continued;
    }

    public long next(int sequence, Transaction log) {
        return tree.latch().write(() -> {
            Page meta = tree.meta();
            int slot = slotOf(meta, sequence);
            long limit = limitAt(meta, slot < meta.count() ? slot : slotOf(meta, UNUSED));
            long value = latest.getOrDefault(sequence, limit) + 1;
            if (value > limit) {
                setLimit(sequence, value + VALUES_PER_RECORD - 1, log);
            }
            latest.put(sequence, value);
            return value;
        });
    }

    /** Moves every sequence past all the values that so much lost log can have given out. */
    public void skip(long lostBytes, Transaction log) {
        long values = lostBytes / LEAST_BYTES_PER_VALUE;
        tree.latch().run(() -> {
            Page meta = tree.meta();
            if (slotOf(meta, UNUSED) == meta.count()) {
                setLimit(UNUSED, 0, log);
                meta = tree.meta();
            }
            for (int slot = 1; slot < meta.count(); slot++) {
                long limit = limitAt(meta, slot);
                setLimit(
                        meta.intAt(meta.offset(slot)),
                        limit + Math.min(values, Long.MAX_VALUE - Math.max(0, limit)),
                        log);
            }
        });
    }

    /** Takes the limits back, so that a clean stop skips no value. The caller holds the latch. */
    public void settle(Transaction log) {
        latest.forEach((sequence, value) -> setLimit(sequence, value, log));
    }

    private void setLimit(int sequence, long limit, Transaction log) {
        Page meta = tree.meta();
        int slot = slotOf(meta, sequence);
        if (sequence != UNUSED && slot > MAX_SEQUENCES + (slotOf(meta, UNUSED) < meta.count() ? 1 : 0)) {
            throw new StorageException("54000", "a table can have at most " + MAX_SEQUENCES + " sequences");
        }
        byte[] cell = Page.buffer(Integer.BYTES + Long.BYTES)
                .putInt(sequence)
                .putLong(limit)
                .array();
        PageChange change = tree.change(TableRecord.Type.SEQUENCE);
        if (slot < meta.count()) {
            change.edit(Tree.META).patch(slot, 0, cell);
        } else {
            change.edit(Tree.META).insert(slot, cell);
        }
        change.log(log);
    }

    /** A sequence that was never used has the slot after the last. */
    private static int slotOf(Page meta, int sequence) {
        int slot = 1;
        while (slot < meta.count() && meta.intAt(meta.offset(slot)) != sequence) {
            slot++;
        }
        return slot;
    }

    private static long limitAt(Page meta, int slot) {
        return slot < meta.count() ? meta.longAt(meta.offset(slot) + Integer.BYTES) : 0;
    }
}
