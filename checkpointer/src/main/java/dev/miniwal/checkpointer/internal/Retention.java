package dev.miniwal.checkpointer.internal;

import dev.miniwal.wal.internal.format.LogLayout;

/** PostgreSQL's arithmetic for which segments stay, and how many of the others are worth reusing. */
final class Retention {
    /** Room for the next stretch between checkpoints to be a little longer than the estimate. */
    private static final double MARGIN = 1.1;

    private static final double DECAY = 0.9;

    private final LogLayout layout;

    /** The bytes between two redo points. It rises at once and sinks slowly, so that it covers bursts. */
    private double estimate;

    Retention(LogLayout layout) {
        this.layout = layout;
    }

    long noteDistance(long bytes) {
        estimate = bytes > estimate ? bytes : DECAY * estimate + (1 - DECAY) * bytes;
        return (long) estimate;
    }

    /** The oldest segment that recovery or {@code wal_keep_size} still wants. */
    long firstKept(long redoLsn, long endLsn, CheckpointOptions options) {
        return Math.min(layout.segmentOf(redoLsn), layout.segmentOf(endLsn) - layout.segmentOf(options.keepBytes()));
    }

    /** The oldest segment that a slot may hold back, by {@code max_slot_wal_keep_size}. */
    long firstKeptForSlots(long endLsn, CheckpointOptions options) {
        return options.maxSlotKeepBytes() < 0
                ? 0
                : layout.segmentOf(endLsn) - layout.segmentOf(options.maxSlotKeepBytes());
    }

    /** The highest name to recycle into: where the next checkpoint should end, within the two size settings. */
    long recycleLimit(long redoLsn, CheckpointOptions options) {
        double expectedEndLsn = redoLsn + MARGIN * (1 + options.completionTarget()) * estimate;
        long expected = (long) Math.ceil(expectedEndLsn / layout.segmentSize());
        long least = layout.segmentOf(redoLsn) + layout.segmentOf(options.minWalBytes()) - 1;
        long most = layout.segmentOf(redoLsn) + layout.segmentOf(options.maxWalBytes()) - 1;
        return Math.min(Math.max(expected, least), most);
    }
}
