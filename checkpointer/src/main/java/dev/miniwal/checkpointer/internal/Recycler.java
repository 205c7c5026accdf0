package dev.miniwal.checkpointer.internal;

import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.slf4j.Logger;

/**
 * Clears away the segments that one checkpoint has freed: renames them for reuse up to a limit, and deletes the rest.
 *
 * <p>PostgreSQL makes each rename durable on its own, at three syncs a file. A batch needs one sync in all, because
 * the frontier keeps the writer out of the renamed files until then.
 */
final class Recycler {
    private static final Logger LOG = Loggers.of(Recycler.class);

    private final Host host;
    private final SegmentDirectory directory;
    private final ArchiveQueue archiveQueue;
    private final CheckpointOptions options;
    private final long limit;
    private int recycled;
    private int removed;

    Recycler(Host host, SegmentDirectory directory, ArchiveQueue archiveQueue, CheckpointOptions options, long limit) {
        this.host = host;
        this.directory = directory;
        this.archiveQueue = archiveQueue;
        this.options = options;
        this.limit = limit;
    }

    void clear(List<String> old) {
        for (String name : old) {
            tryToClear(name);
            if (!options.recycleInBatch()) {
                syncNames();
            }
        }
        if (options.recycleInBatch() && !old.isEmpty()) {
            syncNames();
        }
        // An earlier checkpoint may have failed between its renames and their sync.
        directory.sync();
        // Only now. A segment that a cut brings back with no .done file would be handed to the archiver again.
        archiveQueue.forgetRemovedFiles();
    }

    private void tryToClear(String name) {
        try {
            if (options.recycle() && LogLayout.isSegmentName(name) && recycle(name)) {
                recycled++;
            } else {
                directory.remove(name);
                removed++;
            }
        } catch (DiskException e) {
            // The file is as it was, so no harm is done. A failed sync is different, and has stopped the engine.
            LOG.warn("{}; the next checkpoint will try again", e.getMessage());
        }
    }

    private boolean recycle(String name) {
        if (options.recycleInBatch()) {
            // The content was synced when the segment was finished, and only the name changes now.
            return directory.recycle(name, limit).isPresent();
        }
        if (directory.firstMissing() > limit) {
            return false;
        }
        try (DiskFile file = host.disk().open(directory.path().resolve(name), StandardOpenOption.WRITE)) {
            file.sync();
            boolean renamed = directory.recycle(name, limit).isPresent();
            file.sync();
            return renamed;
        }
    }

    private void syncNames() {
        if (!host.upholds(Safeguard.ARCHIVE_STATUS_ORDER)) {
            archiveQueue.forgetRemovedFiles();
        }

        host.injectionPoints().reach(InjectionPoint.RECYCLE_BEFORE_SYNC);
        // A power cut here may bring any of these files back under its old name.
        directory.sync();
    }

    int recycled() {
        return recycled;
    }

    int removed() {
        return removed;
    }
}
