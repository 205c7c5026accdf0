package dev.miniwal.engine.internal.restore;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;

/** {@code pg_wal} during a recovery from an archive: it takes in a durable copy of each file before that is replayed. */
final class RestoredFiles implements RestoreSource.Keeper {
    private final Host host;
    private final Path wal;
    private final ArchiveQueue queue;
    private final boolean archivesAgain;

    /** The files that replay has read, by segment. A promotion copies from the last. */
    private final NavigableMap<Long, Path> read = new TreeMap<>();

    private volatile SegmentDirectory directory;

    /** {@code archivesAgain} is {@code archive_mode=always}. */
    RestoredFiles(Host host, Path wal, Route route, ArchiveQueue queue, boolean archivesAgain) {
        this.host = host;
        this.wal = wal;
        this.queue = queue;
        this.archivesAgain = archivesAgain;
        this.directory = new SegmentDirectory(
                host, wal, route.log(), route.log().layout().segmentOf(route.redoLsn()));
        directory.sync();
    }

    /** The segments of the timeline that is being replayed. Safe for any thread. */
    SegmentDirectory directory() {
        return directory;
    }

    Path fileOf(long segment) {
        return requireNonNull(read.get(segment));
    }

    @Override
    public Path keep(int timeline, long segment, Path file, boolean archived) {
        if (timeline != directory.log().timeline()) {
            directory = new SegmentDirectory(host, wal, directory.log().onTimeline(timeline), segment);
        }
        directory.enter(segment);
        if (archived) {
            directory.restore(segment, file);
            markRestored(directory.log().fileName(segment));
        }
        read.put(segment, directory.pathOf(segment));
        return directory.pathOf(segment);
    }

    /** Keeps a history, so that a restart and a promotion know the way even if the archive is out of reach. */
    void keep(TimelineHistory history) {
        String name = TimelineHistory.fileName(history.timeline());
        if (history.timeline() > 1 && !host.disk().exists(wal.resolve(name))) {
            // Marked first: this is a rendering of the archive's file, and must never be offered in its place.
            queue.markDone(name);
            host.disk().replace(wal.resolve(name), history.encode());
        }
    }

    private void markRestored(String name) {
        if (archivesAgain) {
            queue.offer(name);
        } else {
            queue.markDone(name);
        }
    }

    /** What a backup copied of the original's older segments, and of their marks, may be half one thing and half another. */
    void dropCopiedLeftovers(long redoLsn) {
        LogLayout layout = directory.log().layout();
        directory.fileNames().stream()
                .filter(name -> layout.segmentOf(name) < layout.segmentOf(redoLsn))
                .forEach(directory::remove);
        directory.sync();
        queue.forgetAll();
    }
}
