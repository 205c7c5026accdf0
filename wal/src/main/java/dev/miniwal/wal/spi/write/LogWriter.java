package dev.miniwal.wal.spi.write;

import static java.util.Objects.requireNonNull;

import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves the log from the buffers into segment files, and syncs it. <i>Written</i> log is with the operating system,
 * and survives a kill. <i>Flushed</i> log is on the disk, and survives a power cut too.
 *
 * <p>It has no thread: whoever needs the log written takes the write lock and does it. Any failure stops the engine,
 * as nobody can tell how much reached the disk.
 *
 * <p>In PostgreSQL: {@code XLogWrite}, under {@code WALWriteLock}.
 */
final class LogWriter {
    private final Fuse fuse;
    private final Instruments instruments;
    private final LogIdentity identity;
    private final LogLayout layout;
    private final Reservations reservations;
    private final PageRing ring;
    private final SegmentSupply supply;
    private final Supplier<SyncMethod> syncMethod;
    private final Mutex writeLock;
    private final WaitQueue followers;
    private volatile WriteObserver observer = (fromLsn, toLsn) -> {};

    // Changed under the write lock.
    private @Nullable OpenSegment segment;
    private volatile long writtenLsn;
    private volatile long flushedLsn;
    private volatile long witnessLsn;

    LogWriter(
            Scheduler scheduler,
            Fuse fuse,
            Instruments instruments,
            Reservations reservations,
            PageRing ring,
            SegmentSupply supply,
            Supplier<SyncMethod> syncMethod) {
        this.fuse = fuse;
        this.instruments = instruments;
        this.identity = supply.directory().identity();
        this.layout = identity.layout();
        this.reservations = reservations;
        this.ring = ring;
        this.supply = supply;
        this.syncMethod = syncMethod;
        this.writeLock = new Mutex(scheduler);
        this.followers = fuse.newWaitQueue();
        this.writtenLsn = reservations.reservedLsn();
        this.flushedLsn = writtenLsn;
        this.witnessLsn = writtenLsn;
    }

    long writtenLsn() {
        return writtenLsn;
    }

    long flushedLsn() {
        return flushedLsn;
    }

    /** The end of the last record that is known to be wholly flushed. */
    long witnessLsn() {
        return witnessLsn;
    }

    boolean awaitFlushPast(long lsn, long timeoutNanos) {
        return followers.await(() -> flushedLsn > lsn, timeoutNanos);
    }

    void observeWith(WriteObserver newObserver) {
        observer = newObserver;
    }

    /** Hands the log to the operating system, where it survives a kill but not a power cut. */
    void write(long lsn) {
        advance(lsn, false);
    }

    /** Makes the log durable up to a position, and with it every record that is complete by then. */
    void flush(long lsn) {
        advance(lsn, true);
    }

    private void advance(long lsn, boolean durably) {
        reservations.awaitCopied(lsn);
        writeLock.lock();
        try {
            if (!durably) {
                writeUpTo(lsn);
            } else if (flushedLsn < lsn) {
                long wholeRecordsLsn = reservations.wholeRecordsLsn();
                writeUpTo(Math.max(lsn, wholeRecordsLsn));
                sync();
                witnessLsn = Math.max(witnessLsn, wholeRecordsLsn);
            }
        } catch (RuntimeException | Error e) {
            throw fuse.panic(e);
        } finally {
            writeLock.unlock();
        }
    }

    private void writeUpTo(long lsn) {
        while (writtenLsn < lsn) {
            // Whole pages go out, so a page that is partly filled is written again as it grows.
            long startLsn = writtenLsn;
            long fromLsn = LogLayout.pageStart(startLsn);
            long segmentEndLsn = layout.segmentCeiling(fromLsn + 1);
            long toLsn = Math.min(LogLayout.pageCeiling(lsn), Math.min(segmentEndLsn, ring.wrapAfter(fromLsn)));
            fileAt(fromLsn).write(ring.range(fromLsn, toLsn), layout.offsetInSegment(fromLsn));
            instruments.count(Counter.WRITES, 1);
            writtenLsn = Math.min(lsn, toLsn);
            if (writtenLsn == segmentEndLsn) {
                // With this sync before any byte of the next segment, a power cut can tear only the last one.
                closeSegment();
                instruments.listener().switched(identity.fileNameAt(fromLsn));
            }
            observer.advanced(startLsn, writtenLsn);
        }
    }

    private DiskFile fileAt(long lsn) {
        SyncMethod method = syncMethod.get();
        if (segment != null && segment.method() != method) {
            closeSegment();
        }
        if (segment == null) {
            segment = OpenSegment.open(supply, layout.segmentOf(lsn), method);
        }
        return segment.file();
    }

    private void closeSegment() {
        sync();
        requireNonNull(segment).file().close();
        segment = null;
    }

    private void sync() {
        if (flushedLsn == writtenLsn) {
            return;
        }
        instruments.reach(InjectionPoint.FLUSH_BEFORE_SYNC);
        // A power cut before this leaves any mixture of old and new sectors past the flush position.
        if (requireNonNull(segment).sync()) {
            instruments.count(Counter.SYNCS, 1);
        }
        flushedLsn = writtenLsn;
        followers.wakeAll();
        instruments.listener().flushed(flushedLsn);
    }
}
