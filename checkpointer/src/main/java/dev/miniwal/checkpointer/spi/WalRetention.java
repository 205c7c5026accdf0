package dev.miniwal.checkpointer.spi;

import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Decides which finished segments must stay. Recovery needs those from the latest redo point on, {@code wal_keep_size}
 * may ask for more, and so may any {@link LogHolder}.
 *
 * <p>In PostgreSQL: {@code KeepLogSeg}.
 */
public final class WalRetention {
    private final LogLayout layout;
    private final Supplier<CheckpointOptions> options;
    private final List<LogHolder> holders;

    public WalRetention(LogLayout layout, Supplier<CheckpointOptions> options, List<LogHolder> holders) {
        this.layout = layout;
        this.options = options;
        this.holders = holders;
    }

    /** The files that nothing keeps, oldest first. */
    List<String> release(SegmentDirectory directory, long redoLsn, long endLsn) {
        long firstKept = firstKept(redoLsn, endLsn);
        directory.rescan();
        List<String> old = directory.fileNames().stream()
                .filter(name -> layout.segmentOf(name) < firstKept)
                .toList();
        for (LogHolder holder : holders) {
            old = holder.release(old, layout.segmentStart(firstKept), endLsn);
        }
        return old;
    }

    void removed(boolean durably) {
        holders.forEach(holder -> holder.removed(durably));
    }

    /** The oldest segment that recovery or {@code wal_keep_size} still wants. */
    long firstKept(long redoLsn, long endLsn) {
        return Math.min(
                layout.segmentOf(redoLsn),
                layout.segmentOf(endLsn) - layout.segmentOf(options.get().keepBytes()));
    }

    /** Says in words what keeps a finished file. Safe for any thread. */
    public List<String> reasonsToKeep(String fileName, long redoLsn, long endLsn) {
        List<String> reasons = new ArrayList<>();
        if (layout.segmentOf(fileName) >= layout.segmentOf(redoLsn)) {
            reasons.add("checkpoint with redo point " + Lsn.format(redoLsn));
        } else if (layout.segmentOf(fileName) >= firstKept(redoLsn, endLsn)) {
            reasons.add("wal_keep_size");
        }
        holders.forEach(holder -> reasons.addAll(holder.reasonsToKeep(fileName)));
        return reasons;
    }
}
