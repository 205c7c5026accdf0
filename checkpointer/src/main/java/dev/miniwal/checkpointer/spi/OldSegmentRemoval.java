package dev.miniwal.checkpointer.spi;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * The last step of a checkpoint: it clears away the segments that nothing keeps. As many as will soon be needed are
 * <b>recycled</b>, which is to say renamed to a name that the log has not reached yet. That is far cheaper than
 * filling a new file. The rest are deleted.
 *
 * <p>In PostgreSQL: {@code RemoveOldXlogFiles}. It makes each rename durable on its own, at three syncs a file. A
 * batch needs one sync in all, because the rename frontier guards the writer against the new names until then.
 */
public final class OldSegmentRemoval {
    private static final EventLog LOG = EventLog.of(OldSegmentRemoval.class);

    /** What was done, for the checkpoint's log line. */
    public record Cleared(int removed, int recycled, long distance, long estimate) {}

    private enum Fate {
        RECYCLED,
        REMOVED,
        LEFT
    }

    private final Disk disk;
    private final Instruments instruments;
    private final WalRetention retention;
    private final Supplier<CheckpointOptions> options;
    private final RecycleEstimate estimate;

    public OldSegmentRemoval(
            Disk disk,
            Instruments instruments,
            LogLayout layout,
            WalRetention retention,
            Supplier<CheckpointOptions> options) {
        this.disk = disk;
        this.instruments = instruments;
        this.retention = retention;
        this.options = options;
        this.estimate = new RecycleEstimate(layout);
    }

    /** Clears away what nothing keeps, now that {@code latest} is in the control file. */
    public Cleared clear(SegmentDirectory directory, ControlData previous, ControlData latest) {
        CheckpointOptions current = options.get();
        long distance = Math.max(0, latest.redoLsn() - previous.redoLsn());
        long estimated = estimate.noteDistance(distance);
        long limit = estimate.recycleLimit(latest.redoLsn(), current);
        List<String> old =
                retention.release(directory, latest.redoLsn(), latest.recorded().endLsn());

        List<Fate> fates = new ArrayList<>();
        for (String name : old) {
            fates.add(recycleOrRemove(directory, name, limit, current));
            if (!current.recycleInBatch() || fates.size() == old.size()) {
                syncNames(directory);
            }
        }
        // An earlier checkpoint may have failed between its renames and their sync.
        directory.sync();
        retention.removed(true);
        return new Cleared(
                Collections.frequency(fates, Fate.REMOVED),
                Collections.frequency(fates, Fate.RECYCLED),
                distance,
                estimated);
    }

    private Fate recycleOrRemove(SegmentDirectory directory, String name, long limit, CheckpointOptions current) {
        try {
            boolean recycled = current.recycle()
                    && LogLayout.isSegmentName(name)
                    // The content was synced when the segment was finished, and only the name changes now.
                    && (current.recycleInBatch()
                            ? directory.recycle(name, limit).isPresent()
                            : recycleAsPostgresDoes(directory, name, limit));
            if (recycled) {
                return Fate.RECYCLED;
            }
            directory.remove(name);
            return Fate.REMOVED;
        } catch (DiskException e) {
            // The file is as it was, so no harm is done. A failed sync is different, and has stopped the engine.
            LOG.warn("{}; the next checkpoint will try again", e.getMessage());
            return Fate.LEFT;
        }
    }

    private boolean recycleAsPostgresDoes(SegmentDirectory directory, String name, long limit) {
        if (directory.firstMissing() > limit) {
            return false;
        }
        try (DiskFile file = disk.open(directory.path().resolve(name), StandardOpenOption.WRITE)) {
            file.sync();
            boolean renamed = directory.recycle(name, limit).isPresent();
            file.sync();
            return renamed;
        }
    }

    private void syncNames(SegmentDirectory directory) {
        retention.removed(false);
        instruments.reach(InjectionPoint.RECYCLE_BEFORE_SYNC);
        // A power cut here may bring any of these files back under its old name.
        directory.sync();
    }
}
