package dev.miniwal.wal.internal.write;

/** Lets the agents above this module follow the log's growth. */
@FunctionalInterface
public interface WriteObserver {
    /**
     * The write position has moved. If it is now at a segment's end, that segment is synced. Called under the
     * write lock, so it must be brief.
     */
    void advanced(long fromLsn, long toLsn);
}
