package dev.miniwal.checkpointer.spi;

/**
 * Spreads a checkpoint out.
 *
 * <p>In PostgreSQL: {@code CheckpointWriteDelay}.
 */
@FunctionalInterface
public interface Pacer {
    Pacer IMMEDIATE = (redoLsn, progress) -> {};

    /** Rests if a checkpoint that has come this far is ahead of its schedule. */
    void pace(long redoLsn, double progress);
}
