package dev.miniwal.storage.spi;

/**
 * What one statement sees: all that was committed when it began, and the work of earlier statements of its transaction,
 * but not its own. A session may have several open. Close it soon, since no version that it might see is pruned.
 */
public interface Snapshot extends AutoCloseable {
    /** It may be called again, and after the transaction has ended. */
    @Override
    void close();
}
