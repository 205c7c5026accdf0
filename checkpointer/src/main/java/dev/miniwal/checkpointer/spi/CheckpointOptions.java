package dev.miniwal.checkpointer.spi;

import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.spi.format.LogLayout;
import java.time.Duration;

/**
 * The settings that the checkpointer reads, as they were at one moment.
 *
 * <p>PostgreSQL reads them from global variables.
 *
 * @param switchTimeout how long a segment may hold log before it is finished; zero for ever
 */
public record CheckpointOptions(
        Duration timeout,
        double completionTarget,
        Duration warning,
        boolean logCheckpoints,
        long minWalBytes,
        long maxWalBytes,
        long keepBytes,
        Duration switchTimeout,
        boolean recycle,
        boolean recycleInBatch,
        Preallocation preallocation,
        boolean fullPageWrites,
        int walLevel) {

    /**
     * How many segments of log call for a checkpoint. The log must hold one such stretch, plus what is written while
     * the next checkpoint is spread out, and both together should fit in {@code max_wal_size}.
     */
    long segmentsPerCheckpoint(LogLayout layout) {
        return Math.max(1, (long) (layout.segmentOf(maxWalBytes) / (1 + completionTarget)));
    }
}
