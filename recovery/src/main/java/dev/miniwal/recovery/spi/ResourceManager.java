package dev.miniwal.recovery.spi;

import dev.miniwal.wal.LogRecord;

/** Knows how to repeat one family of records. It is a row of PostgreSQL's {@code RmgrTable}, with redo alone. */
@FunctionalInterface
public interface ResourceManager {
    /** Throws if the record could not be repeated. This comes before anything on disk has changed. */
    default void check(LogRecord record) {}

    /** {@code transactionId} is the full id, or 0 for a record outside any transaction. */
    void redo(LogRecord record, long transactionId);
}
