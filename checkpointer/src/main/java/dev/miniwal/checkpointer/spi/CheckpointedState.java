package dev.miniwal.checkpointer.spi;

import dev.miniwal.checkpointer.Checkpoint;

/**
 * All that a checkpoint needs from whoever uses the log.
 *
 * <p>In PostgreSQL: {@code CheckPointGuts}.
 */
public interface CheckpointedState {
    /** Makes every change that was logged before the checkpoint's redo point durable outside the log. */
    void save(Checkpoint checkpoint);

    /** An id above that of every transaction so far. */
    long nextTransactionId();
}
