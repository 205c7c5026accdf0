package dev.miniwal.wal;

/** How a flush makes the log durable: the values of {@code wal_sync_method}. */
public enum SyncMethod {
    /** Write, then sync the data and only such metadata as is needed to read it back. */
    FDATASYNC,

    /** Write, then sync the data and all metadata. */
    FSYNC,

    /** Open the segment with {@code O_DSYNC}, so that every write is its own {@code fdatasync}. */
    OPEN_DATASYNC,

    /** Open the segment with {@code O_SYNC}, so that every write is its own {@code fsync}. */
    OPEN_SYNC
}
