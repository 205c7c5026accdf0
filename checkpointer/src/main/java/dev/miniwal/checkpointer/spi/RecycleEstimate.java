package dev.miniwal.checkpointer.spi;

import dev.miniwal.wal.spi.format.LogLayout;

/**
 * Guesses how much log will be written by the end of the next checkpoint, and so how many old segments are worth
 * reusing.
 *
 * <p>In PostgreSQL: {@code UpdateCheckPointDistanceEstimate} and {@code XLOGfileslop}, with the same arithmetic.
 */
final class RecycleEstimate {
    /** Room for the next stretch between checkpoints to be a little longer than the estimate. */
    private static final double MARGIN = 1.1;

    private static final double DECAY = 0.9;

    private final LogLayout layout;

    /** The bytes between two redo points. It rises at once and sinks slowly, so that it covers bursts. */
    private double estimate;

    RecycleEstimate(LogLayout layout) {
        this.layout = layout;
    }

    long noteDistance(long bytes) {
        estimate = bytes > estimate ? bytes : DECAY * estimate + (1 - DECAY) * bytes;
        return (long) estimate;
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
