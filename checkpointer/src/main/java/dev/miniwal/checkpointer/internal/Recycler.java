package dev.miniwal.checkpointer.internal;

import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.host.DiskFile;
import dev.miniwal.wal.host.Host;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clears away the segments that one checkpoint has freed: renames them for reuse up to a limit, and deletes the rest.
 *
 * <p>PostgreSQL makes each rename durable on its own, at three syncs a file. A batch needs one sync in all, because
 * the frontier keeps the writer out of the renamed files until then.
 */
final class Recycler {
    private static final Logger LOG = LoggerFactory.getLogger(Recycler.class);

    private final Host host;
    private final SegmentDirectory directory;
    private final CheckpointOptions options;
    private final long limit;
    private int recycled;
    private int removed;

    Recycler(Host host, SegmentDirectory directory, CheckpointOptions options, long limit) {
        this.host = host;
        this.directory = directory;
        this.options = options;
        this.limit = limit;
    }

    void clearBelow(long firstKept) {
        directory.rescan();
        List<Long> old = directory.segments().stream()
                .filter(segment -> segment < firstKept)
                .toList();
        for (long segment : old) {
            tryToClear(segment);
            if (!options.recycleInBatch()) {
                syncNames();
            }
        }
        if (options.recycleInBatch() && !old.isEmpty()) {
            syncNames();
        }
    }

    private void tryToClear(long segment) {
        try {
            if (options.recycle() && recycle(segment)) {
                recycled++;
            } else {
                directory.remove(segment);
                removed++;
            }
        } catch (DiskException e) {
            // The file is as it was, so no harm is done. A failed sync is different, and has stopped the engine.
            LOG.warn("{}; the next checkpoint will try again", e.getMessage());
        }
    }

    private boolean recycle(long segment) {
        if (options.recycleInBatch()) {
            // The content was synced when the segment was finished, and only the name changes now.
            return directory.recycle(segment, limit).isPresent();
        }
        if (directory.firstMissing() > limit) {
            return false;
        }
        try (DiskFile file = host.disk().open(directory.pathOf(segment), StandardOpenOption.WRITE)) {
            file.sync();
            boolean renamed = directory.recycle(segment, limit).isPresent();
            file.sync();
            return renamed;
        }
    }

    private void syncNames() {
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
