package dev.miniwal.storage.internal.tree;

import dev.miniwal.engine.Transaction;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.page.PageChange;
import dev.miniwal.storage.internal.page.TableRecord;
import dev.miniwal.storage.spi.error.StorageException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * A tree's counters. The meta page holds a limit for each, some way ahead, and a restart goes on from there. A value is
 * given out only after its limit is logged, so the commit of a row that holds the value flushes the limit too.
 *
 * <pre>
 * number 4, limit 8
 * number 4, which is -2 less the sequence's; its origin
 * </pre>
 */
public final class StoredSequences {
    private static final int MAX_SEQUENCES = 256;
    private static final int VALUES_PER_RECORD = 32;

    /** A record takes at least 64 bytes, so this much log is needed to give out one value. */
    private static final int LEAST_BYTES_PER_VALUE = 2;

    /** The number of the cell that says where a sequence starts which has no cell yet. */
    private static final int UNUSED = Integer.MIN_VALUE;

    private final Tree tree;
    private final Map<Integer, Long> latest;

    public StoredSequences(Tree tree) {
        this(tree, new ConcurrentSkipListMap<>());
    }

    private StoredSequences(Tree tree, Map<Integer, Long> latest) {
        this.tree = tree;
        this.latest = latest;
    }

    /** Carries on in a tree that replaces this one. If that is rolled back, the values that it used stay used. */
    public StoredSequences continueIn(Tree successor, Transaction xact) {
        StoredSequences continued = new StoredSequences(successor, latest);
        Page meta = tree.latch().read(tree::meta);
        successor.latch().run(() -> {
            for (int slot = 1; slot < meta.count(); slot++) {
                continued.setCell(meta.intAt(meta.offset(slot)), contentAt(meta, slot), xact);
            }
        });
        return continued;
    }

    public long next(int sequence, Transaction xact) {
        return tree.latch().write(() -> {
            Page meta = tree.meta();
            int slot = slotOf(meta, sequence);
            long limit = limitAt(meta, slot < meta.count() ? slot : slotOf(meta, UNUSED));
            long value = latest.getOrDefault(sequence, limit) + 1;
            if (value > limit) {
                setLimit(sequence, value + VALUES_PER_RECORD - 1, xact);
            }
            latest.put(sequence, value);
            return value;
        });
    }

    public long latest(int sequence) {
        return tree.latch().read(() -> {
            Page meta = tree.meta();
            int slot = slotOf(meta, sequence);
            return latest.getOrDefault(sequence, limitAt(meta, slot < meta.count() ? slot : slotOf(meta, UNUSED)));
        });
    }

    public byte[] origin(int sequence) {
        return tree.latch().read(() -> {
            Page meta = tree.meta();
            int slot = slotOf(meta, originOf(sequence));
            return slot < meta.count() ? contentAt(meta, slot) : new byte[0];
        });
    }

    public void setOrigin(int sequence, byte[] origin, Transaction xact) {
        tree.latch().run(() -> setCell(originOf(sequence), origin, xact));
    }

    private static int originOf(int sequence) {
        return -2 - sequence;
    }

    private static boolean isOrigin(int number) {
        return number < -1 && number != UNUSED;
    }

    private static byte[] contentAt(Page meta, int slot) {
        return Arrays.copyOfRange(meta.cell(slot), Integer.BYTES, meta.length(slot));
    }

    /** Moves every sequence past all the values that so much lost log can have given out. */
    public void skip(long lostBytes, Transaction xact) {
        long values = lostBytes / LEAST_BYTES_PER_VALUE;
        tree.latch().run(() -> {
            Page meta = tree.meta();
            if (slotOf(meta, UNUSED) == meta.count()) {
                setLimit(UNUSED, 0, xact);
                meta = tree.meta();
            }
            for (int slot = 1; slot < meta.count(); slot++) {
                long limit = limitAt(meta, slot);
                int number = meta.intAt(meta.offset(slot));
                if (!isOrigin(number)) {
                    setLimit(number, limit + Math.min(values, Long.MAX_VALUE - Math.max(0, limit)), xact);
                }
            }
        });
    }

    /** Takes the limits back, so that a clean stop skips no value. The caller holds the latch. */
    public void settle(Transaction xact) {
        latest.forEach((sequence, value) -> setLimit(sequence, value, xact));
    }

    private void setLimit(int sequence, long limit, Transaction xact) {
        setCell(sequence, Page.buffer(Long.BYTES).putLong(limit).array(), xact);
    }

    private void setCell(int sequence, byte[] content, Transaction xact) {
        Page meta = tree.meta();
        int slot = slotOf(meta, sequence);
        // Room is kept for the cell that a salvage adds.
        boolean full = slot > MAX_SEQUENCES + (slotOf(meta, UNUSED) < meta.count() ? 1 : 0)
                || (slot == meta.count() && !meta.hasRoomFor(3 * (Integer.BYTES + content.length)));
        if (sequence != UNUSED && full) {
            throw new StorageException("54000", "a table can have at most " + MAX_SEQUENCES + " sequences");
        }
        byte[] cell = Page.buffer(Integer.BYTES + content.length)
                .putInt(sequence)
                .put(content)
                .array();
        PageChange change = tree.change(isOrigin(sequence) ? TableRecord.Type.ORIGIN : TableRecord.Type.SEQUENCE);
        if (slot < meta.count()) {
            change.edit(Tree.META).patch(slot, 0, cell);
        } else {
            change.edit(Tree.META).insert(slot, cell);
        }
        change.log(xact);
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
