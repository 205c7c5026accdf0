package dev.miniwal.wal.spi.write;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.OverwritePayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.RecordTime;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A log that is open for appending: the front for the classes that insert, write and flush. Safe for any thread.
 *
 * <p>In PostgreSQL this is the shared state {@code XLogCtl}, with the functions of {@code xlog.c} that write.
 * Checkpoints and recovery, which that file also holds, are modules of their own here.
 */
public final class Log {

    private final SegmentSupply supply;
    private final LogLayout layout;
    private final Reservations reservations;
    private final PageRing ring;
    private final LogWriter writer;
    private final Inserter inserter;
    private final GroupCommit groupCommit;

    private Log(Host host, SegmentSupply supply, LogOptions options, LogEnd end) {
        LogIdentity identity = supply.directory().identity();

        this.supply = supply;
        this.layout = identity.layout();
        this.reservations =
                new Reservations(host.scheduler(), host.fuse(), layout, end.lastRecordLsn(), end.failedAtLsn());
        this.ring = new PageRing(identity, options.bufferBytes(), LogLayout.pageStart(end.failedAtLsn()));
        this.writer = new LogWriter(
                host.scheduler(), host.fuse(), host.instruments(), reservations, ring, supply, options.syncMethod());
        this.inserter = new Inserter(
                host.scheduler(), host.fuse(), host.instruments(), layout, reservations, ring, writer, options);
        this.groupCommit = new GroupCommit(host.scheduler(), writer);
    }

    /** Continues a log, which must be durable so far, at the place where reading it failed. */
    public static Log resume(Host host, SegmentSupply supply, LogOptions options, LogEnd end) {
        Log log = new Log(host, supply, options, end);
        if (end.hasTornRecord()) {
            log.abandonTornRecord(end, RecordTime.now(host.clock()));
        } else {
            log.loadLastPage(host.disk(), end.failedAtLsn());
        }
        return log;
    }

    /**
     * The head of a torn record may lie in a finished segment, which never changes. So it stays, and the page where
     * it breaks off tells readers to drop it.
     */
    private void abandonTornRecord(LogEnd end, long timestamp) {
        ring.open(end.failedAtLsn());
        ring.abandonRecord(end.failedAtLsn());
        byte[] payload = new OverwritePayload(end.tornLsn(), timestamp).encode();
        flush(newAssembler()
                .begin(RecordKind.OVERWRITE_CONTRECORD, 0)
                .data(payload)
                .insert());
    }

    private void loadLastPage(Disk disk, long endLsn) {
        long pageLsn = LogLayout.pageStart(endLsn);
        if (pageLsn == endLsn) {
            return;
        }
        ByteBuffer used = ByteBuffer.allocate((int) (endLsn - pageLsn));
        Path path = supply.directory().pathOf(layout.segmentOf(pageLsn));
        try (DiskFile file = disk.open(path, StandardOpenOption.READ)) {
            file.read(used, layout.offsetInSegment(pageLsn));
        }
        ring.open(pageLsn);
        ring.put(pageLsn, used.array(), 0, used.capacity());
    }

    public LogIdentity identity() {
        return supply.directory().identity();
    }

    public SegmentSupply supply() {
        return supply;
    }

    /** A builder for one thread's records, to be kept and reused. */
    public RecordAssembler newAssembler() {
        return new RecordAssembler(inserter);
    }

    /** The end of the last record that has been given a place. */
    public long reservedLsn() {
        return reservations.reservedLsn();
    }

    public long writtenLsn() {
        return writer.writtenLsn();
    }

    public long flushedLsn() {
        return writer.flushedLsn();
    }

    /** The end of the last record that is known to be wholly flushed: what a COMMIT can bear witness to. */
    public long witnessLsn() {
        return writer.witnessLsn();
    }

    /** The redo point of the latest checkpoint to begin. Inserting CHECKPOINT_REDO moves it. */
    public long redoLsn() {
        return reservations.redoLsn();
    }

    /** Puts the redo point where the next record will start, and returns it. Nobody else may be inserting. */
    public long moveRedoToEnd() {
        return reservations.moveRedoToEnd();
    }

    /** From now on only the calling thread may insert, so that its shutdown checkpoint is the last record. */
    public void refuseOtherThreads() {
        reservations.refuseOtherThreads();
    }

    public void observeWith(WriteObserver observer) {
        writer.observeWith(observer);
    }

    /** The action runs on an inserter's thread, each time that one begins a page. */
    public void onNewPage(Runnable action) {
        inserter.onNewPage(action);
    }

    /** Hands the log to the operating system, without a sync. */
    public void write(long lsn) {
        writer.write(lsn);
    }

    public void flush(long lsn) {
        flush(lsn, 0);
    }

    /** Returns once the log is durable up to a position. {@code delayNanos} is {@code commit_delay}, if it applies. */
    public void flush(long lsn, long delayNanos) {
        groupCommit.flush(lsn, delayNanos);
    }

    /** Waits until somebody else has flushed beyond a position, and returns false if the timeout comes first. */
    public boolean awaitFlushPast(long lsn, long timeoutNanos) {
        return writer.awaitFlushPast(lsn, timeoutNanos);
    }

    /** Finishes the current segment, unless it is untouched. Returns the end of the SWITCH record, or the boundary. */
    public long switchSegment() {
        long endLsn = reservedLsn();
        if (endLsn != layout.segmentCeiling(endLsn)) {
            endLsn = newAssembler().begin(RecordKind.SWITCH, 0).insert();
        }
        flush(layout.segmentCeiling(endLsn));
        return endLsn;
    }
}
