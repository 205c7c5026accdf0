package dev.miniwal.wal.spi.write;

/**
 * Lets the agents above this module follow the log's growth.
 *
 * <p>PostgreSQL's {@code XLogWrite} calls each of its own by name.
 */
@FunctionalInterface
public interface WriteObserver {
    /**
     * The write position has moved. If it is now at a segment's end, that segment is synced. Called under the
     * write lock, so it must be brief.
     */
    void advanced(long fromLsn, long toLsn);
}
