package dev.miniwal.checkpointer.spi;

import java.util.List;

/**
 * Someone outside the core who may still want segments that recovery is done with. PostgreSQL asks each of its own by
 * name, in {@code KeepLogSeg} and {@code RemoveOldXlogFiles}.
 */
public interface LogHolder {
    /**
     * Picks the files that it lets go.
     *
     * @param old those that nobody asked so far wants, oldest first
     * @param keptLsn the log from here on stays in any case
     * @param endLsn where the log ends
     */
    List<String> release(List<String> old, long keptLsn, long endLsn);

    /** Says in words why it wants a file. Empty if it does not. Safe for any thread. */
    List<String> reasonsToKeep(String fileName);

    /** Hears that released files are gone: first while a power cut could bring them back, and then for good. */
    default void removed(boolean durably) {}
}
