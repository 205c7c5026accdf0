package dev.miniwal.wal.internal.write;

/** Lets the agents above this module follow the log's growth. */
@FunctionalInterface
public interface WriteObserver {
    /** The write position has moved. Called under the write lock, so it may wake a thread and must do no more. */
    void advanced(long fromLsn, long toLsn);
}
