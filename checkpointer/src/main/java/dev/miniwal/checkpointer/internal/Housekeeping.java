package dev.miniwal.checkpointer.internal;

import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.util.List;
import java.util.function.Supplier;

/** The last step of a checkpoint or a restartpoint: what the {@link Keepers} release goes to a {@link Recycler}. */
public final class Housekeeping {
    /** For the log line. */
    record Cleared(int removed, int recycled, long distance, long estimate) {}

    private final Host host;
    private final Keepers keepers;
    private final ArchiveQueue archiveQueue;
    private final Supplier<CheckpointOptions> options;
    private final Retention retention;

    public Housekeeping(Host host, Keepers keepers, ArchiveQueue archiveQueue, Supplier<CheckpointOptions> options) {
        this.host = host;
        this.keepers = keepers;
        this.archiveQueue = archiveQueue;
        this.options = options;
        this.retention = keepers.retention();
    }

    /** Clears away what nothing keeps, now that {@code latest} is in the control file. */
    Cleared clear(SegmentDirectory directory, ControlData previous, ControlData latest) {
        CheckpointOptions current = options.get();
        long distance = Math.max(0, latest.redoLsn() - previous.redoLsn());
        long estimate = retention.noteDistance(distance);

        List<String> old =
                keepers.release(directory, latest.redoLsn(), latest.recorded().endLsn());
        Recycler recycler =
                new Recycler(host, directory, archiveQueue, current, retention.recycleLimit(latest.redoLsn(), current));
        recycler.clear(old);
        return new Cleared(recycler.removed(), recycler.recycled(), distance, estimate);
    }
}
