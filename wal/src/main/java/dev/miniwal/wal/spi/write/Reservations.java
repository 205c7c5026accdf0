package dev.miniwal.wal.spi.write;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The one place where inserters take turns. Each claims its bytes here with a few additions, and then fills them while
 * others do the same.
 *
 * <p>PostgreSQL tracks the copies under way in eight insertion locks. Here they wait in a queue, in the order of their
 * positions, so the head of the queue alone tells how much of the log has no gap.
 *
 * <p>In PostgreSQL: {@code ReserveXLogInsertLocation} and {@code WaitXLogInsertionsToFinish}.
 */
final class Reservations {
    private final Scheduler scheduler;
    private final Fuse fuse;
    private final LogLayout layout;
    private final ArrayDeque<Reservation> underWay = new ArrayDeque<>(64);
    private long latestStartLsn;
    private @Nullable Thread soleInserter;

    // Changed under the monitor, and read without it.
    private volatile long reservedLsn;
    private volatile long redoLsn;

    Reservations(Scheduler scheduler, Fuse fuse, LogLayout layout, long latestStartLsn, long reservedLsn) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.layout = layout;
        this.latestStartLsn = latestStartLsn;
        this.reservedLsn = reservedLsn;
        this.redoLsn = layout.recordStart(reservedLsn);
    }

    /** Returns false if a checkpoint began since the record chose its page images, which it must then choose again. */
    synchronized boolean reserve(RecordAssembler record, long assumedRedoLsn) {
        if (soleInserter != null && !soleInserter.equals(Thread.currentThread())) {
            throw new EngineStoppedException("the engine is shutting down", null);
        }
        if (record.changesPages() && assumedRedoLsn != redoLsn) {
            return false;
        }
        Reservation space = record.reservation();
        space.previousLsn = latestStartLsn;
        space.fromLsn = reservedLsn;
        space.copiedLsn = reservedLsn;
        space.startLsn = layout.recordStart(reservedLsn);
        space.endLsn = layout.recordEnd(space.startLsn, record.header().totalLength());
        space.toLsn = record.is(RecordKind.SWITCH) ? layout.segmentCeiling(space.endLsn) : space.endLsn;
        if (record.is(RecordKind.CHECKPOINT_REDO)) {
            redoLsn = space.startLsn;
        }
        underWay.add(space);
        latestStartLsn = space.startLsn;
        reservedLsn = space.toLsn;
        return true;
    }

    synchronized void finish(Reservation space) {
        underWay.remove(space);
    }

    /** Puts the redo point where the next record will start, for a checkpoint that has the log to itself. */
    synchronized long moveRedoToEnd() {
        redoLsn = layout.recordStart(reservedLsn);
        return redoLsn;
    }

    synchronized void refuseOtherThreads() {
        soleInserter = Thread.currentThread();
    }

    long reservedLsn() {
        return reservedLsn;
    }

    long redoLsn() {
        return redoLsn;
    }

    /** Every byte below this is in the buffers. It may lie inside a record. */
    synchronized long copiedLsn() {
        Reservation oldest = underWay.peek();
        return oldest == null ? reservedLsn : oldest.copiedLsn;
    }

    /** The end of the last record that is wholly in the buffers, with all before it. */
    synchronized long wholeRecordsLsn() {
        Reservation oldest = underWay.peek();
        return oldest == null ? reservedLsn : oldest.fromLsn;
    }

    /** Never call this under the write lock: the awaited inserter may need that lock to free a buffer. */
    void awaitCopied(long lsn) {
        if (lsn > reservedLsn) {
            throw new WalException(
                    "position " + Lsn.format(lsn) + " is past the end of the log at " + Lsn.format(reservedLsn));
        }
        for (int attempt = 0; copiedLsn() < lsn; attempt++) {
            fuse.check();
            scheduler.spin(attempt);
        }
    }
}
