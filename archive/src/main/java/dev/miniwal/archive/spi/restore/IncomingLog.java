package dev.miniwal.archive.spi.restore;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a standby puts the log that a primary streams to it, on one timeline. Replay makes one when it has run out of
 * log, and the receiver's thread fills it. Segments come from a {@link SegmentSupply}, as on a primary, so no position
 * counts as flushed before its file's name is durable.
 */
public final class IncomingLog implements AutoCloseable {
    private final Disk disk;
    private final Fuse fuse;
    private final Instruments instruments;
    private final RestoredFiles restored;
    private final SegmentSupply supply;
    private final LogLayout layout;
    private final Start start;
    private final Runnable news;

    private @Nullable DiskFile file;
    private volatile long writtenLsn;
    private volatile long flushedLsn;

    /**
     * Where replay stood when it asked for more.
     *
     * @param lsn the start of the segment that it needs
     * @param replayed the file from which it read that segment's first part, if it did
     */
    record Start(TimelineHistory history, long lsn, long replayedLsn, Optional<Path> replayed) {}

    IncomingLog(
            Disk disk,
            Fuse fuse,
            Instruments instruments,
            RestoredFiles restored,
            SegmentSupply supply,
            Start start,
            Runnable news) {
        this.disk = disk;
        this.fuse = fuse;
        this.instruments = instruments;
        this.restored = restored;
        this.supply = supply;
        this.layout = identity().layout();
        this.start = start;
        this.news = news;
        this.writtenLsn = start.lsn();
        this.flushedLsn = start.lsn();
    }

    /** The log, on the timeline to ask for. */
    public LogIdentity identity() {
        return supply.directory().identity();
    }

    /** The newest timeline that the standby means to follow. */
    public int newestTimeline() {
        return start.history().timeline();
    }

    public long startLsn() {
        return start.lsn();
    }

    public long writtenLsn() {
        return writtenLsn;
    }

    public long flushedLsn() {
        return flushedLsn;
    }

    /** Keeps a newer timeline's history for replay to follow, or throws if this standby has gone past its fork. */
    public void learn(TimelineHistory newer) {
        long forkLsn = newer.endOf(newestTimeline());
        if (forkLsn < start.replayedLsn()) {
            throw new WalException(
                    "timeline " + newer.timeline() + " has diverged from this standby, which has replayed up to "
                            + Lsn.format(start.replayedLsn()) + " on timeline " + newestTimeline()
                            + (forkLsn == 0 ? "" : ", past the fork at " + Lsn.format(forkLsn))
                            + "; make it again from a new backup");
        }
        restored.keep(newer);
    }

    /** Appends. It throws, with nothing changed, at log that is out of place or contradicts what was replayed. */
    public void write(long lsn, ByteBuffer bytes) {
        if (lsn != writtenLsn) {
            throw new WalException(
                    "the primary sent log at " + Lsn.format(lsn) + ", where " + Lsn.format(writtenLsn) + " comes next");
        }
        requireAgreement(bytes);
        try {
            while (bytes.hasRemaining()) {
                long fromLsn = writtenLsn;
                int length = Math.min(bytes.remaining(), layout.segmentSize() - layout.offsetInSegment(fromLsn));
                openFile().write(bytes.slice(bytes.position(), length), layout.offsetInSegment(fromLsn));
                bytes.position(bytes.position() + length);
                writtenLsn = fromLsn + length;
                if (layout.offsetInSegment(writtenLsn) == 0) {
                    String name = identity().fileNameAt(writtenLsn - 1);
                    // With this sync before any byte of the next segment, a power cut can tear only the last one.
                    close();
                    restored.markRestored(name);
                }
            }
        } catch (DiskException e) {
            throw fuse.panic(e);
        }
    }

    private void requireAgreement(ByteBuffer bytes) {
        long overlap = Math.min(bytes.remaining(), start.replayedLsn() - writtenLsn);
        if (overlap > 0) {
            ByteBuffer ours = ByteBuffer.allocate((int) overlap);
            try (DiskFile replayed = disk.open(start.replayed().orElseThrow(), StandardOpenOption.READ)) {
                replayed.read(ours, layout.offsetInSegment(writtenLsn));
            }
            int difference = ours.clear().mismatch(bytes.slice(bytes.position(), (int) overlap));
            if (difference >= 0) {
                throw new WalException("the primary's log has diverged from this standby's at "
                        + Lsn.format(writtenLsn + difference) + "; make it again from a new backup");
            }
        }
    }

    private DiskFile openFile() {
        if (file == null) {
            long segment = layout.segmentOf(writtenLsn);
            if (writtenLsn == start.lsn()) {
                restored.markStreamed();
                start.replayed().ifPresent(replayed -> inherit(replayed, segment));
            }
            file = supply.openForWriting(segment, StandardOpenOption.WRITE);
        }
        return file;
    }

    /** Replay prefers a child timeline's file, so that must never exist without its parent's part. */
    private void inherit(Path replayed, long segment) {
        Path own = supply.directory().pathOf(segment);
        if (!disk.exists(own)) {
            Promotion.copyHead(disk, replayed, own, layout.offsetInSegment(start.replayedLsn()), layout);
            supply.directory().rescan();
        }
    }

    /** Makes what is written durable, and lets replay have it. */
    public void flush() {
        if (flushedLsn < writtenLsn) {
            if (instruments.upholds(Safeguard.SYNC_BEFORE_REPLY)) {
                // Without this, a cut here and the loss of the primary would take a commit that both had acknowledged.
                requireNonNull(file).syncData();
            }
            flushedLsn = writtenLsn;
            news.run();
        }
    }

    @Override
    public void close() {
        DiskFile last = file;
        try (last) {
            flush();
        } finally {
            file = null;
        }
    }
}
