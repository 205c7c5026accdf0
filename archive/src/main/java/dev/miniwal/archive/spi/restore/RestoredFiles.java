package dev.miniwal.archive.spi.restore;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.ship.ArchiveQueue;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;

/** {@code pg_wal} during a recovery from an archive: it takes in a durable copy of each file before that is replayed. */
final class RestoredFiles implements RestoreSource.Keeper {
    private final Disk disk;
    private final Scheduler scheduler;
    private final Instruments instruments;
    private final RestoreFiles files;
    private final Path wal;
    private final ArchiveQueue queue;
    private final boolean archivesAgain;

    /** The files that replay has read, by segment. A promotion copies from the last. */
    private final NavigableMap<Long, Path> read = new TreeMap<>();

    private volatile SegmentDirectory directory;

    /** {@code archivesAgain} is {@code archive_mode=always}. */
    RestoredFiles(
            Disk disk,
            Scheduler scheduler,
            Instruments instruments,
            RestoreFiles files,
            RecoveryPlan plan,
            ArchiveQueue queue,
            boolean archivesAgain) {
        this.disk = disk;
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.files = files;
        this.wal = files.wal();
        this.queue = queue;
        this.archivesAgain = archivesAgain;
        this.directory = new SegmentDirectory(
                disk,
                scheduler,
                instruments,
                wal,
                plan.identity(),
                plan.identity().layout().segmentOf(plan.redoLsn()));
        directory.sync();
    }

    /** The segments of the timeline that is being replayed. Safe for any thread. */
    SegmentDirectory directory() {
        return directory;
    }

    void prepareMarks() {
        queue.prepare();
    }

    Path fileOf(long segment) {
        return requireNonNull(read.get(segment));
    }

    @Override
    public Path keep(int timeline, long segment, Path file, boolean archived) {
        SegmentDirectory entered = enter(timeline, segment);
        if (archived) {
            entered.copyIn(segment, file);
            markRestored(entered.identity().fileName(segment));
        }
        return noteRead(timeline, segment, entered.pathOf(segment), archived);
    }

    /** The keeper for as long as a receiver has the directory. */
    Path noteRead(int timeline, long segment, Path file, boolean archived) {
        read.put(segment, file);
        return file;
    }

    SegmentDirectory enter(int timeline, long segment) {
        if (timeline != directory.identity().timeline()) {
            directory = new SegmentDirectory(
                    disk, scheduler, instruments, wal, directory.identity().onTimeline(timeline), segment);
        }
        directory.enter(segment);
        return directory;
    }

    void markStreamed() {
        if (!disk.exists(files.streamed())) {
            disk.replace(files.streamed(), new byte[0]);
        }
    }

    /** After a failed sync, the last segment that was streamed may be only in the page cache, where no sync finds it. */
    void rewrite(String name) {
        disk.copy(wal.resolve(name), wal.resolve(name));
    }

    /** Keeps a history, so that a restart and a promotion know the way even if the archive is out of reach. */
    void keep(TimelineHistory history) {
        String name = TimelineHistory.fileName(history.timeline());
        if (history.timeline() > 1 && !disk.exists(wal.resolve(name))) {
            // Marked first: this is a rendering of the archive's file, and must never be offered in its place.
            queue.markDone(name);
            disk.replace(wal.resolve(name), history.encode());
        }
    }

    void markRestored(String name) {
        if (archivesAgain) {
            queue.offer(name);
        } else {
            queue.markDone(name);
        }
    }

    /** Whether all of a segment has come, from the archive or a stream. */
    boolean isFinished(String name) {
        return queue.isDone(name) || queue.isReady(name);
    }

    /** What a backup copied of the original's older segments, and of their marks, may be half one thing and half another. */
    void dropCopiedLeftovers(long redoLsn) {
        LogLayout layout = directory.identity().layout();
        directory.fileNames().stream()
                .filter(name -> layout.segmentOf(name) < layout.segmentOf(redoLsn))
                .forEach(directory::remove);
        directory.sync();
        queue.forgetAll();
    }
}
