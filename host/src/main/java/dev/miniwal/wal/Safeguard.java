package dev.miniwal.wal;

import java.util.Locale;

/**
 * The mechanisms that uphold the durability contract. The setting {@code disable_safeguards} turns some off, by their
 * names in lower case, so that the loss that each one prevents can be seen.
 */
public enum Safeguard {
    /** No byte goes into a segment until its name is durable, whoever installed it and in whatever order. */
    RENAME_FRONTIER,

    /** {@code pg_wal} is synced after a segment is created, renamed or removed. */
    DIRECTORY_SYNC,

    /** A record with a wrong checksum is never replayed. */
    RECORD_CRC,

    /** Page addresses and the link to the previous record reject what a recycled segment still holds. */
    POSITION_CHECKS,

    /** Recovery zeroes the segment past the end of the log, so that no old record lines up after a second crash. */
    CLEAR_TAIL,

    /** After an unclean stop, what may be only in the page cache is written again and synced before it is used. */
    SYNC_BEFORE_REPLAY,

    /** The first failed sync stops the engine, since a retry can succeed though the data is gone. */
    PANIC_ON_SYNC_FAILURE,

    /** State is written to disk only after the log is flushed to the last record that changed it. */
    WAL_BEFORE_DATA,

    /** A checkpoint counts only after the state's files are synced. */
    CHECKPOINT_SYNC,

    /** A checkpoint waits for commits that are logged but not yet marked in the state. */
    COMMIT_INTERLOCK,

    /** A segment's {@code .done} file goes only after the segment's removal is durable. */
    ARCHIVE_STATUS_ORDER,
    /** Before state is written, a file says how far the log is flushed, so that damage cannot pass for a torn tail. */
    STATE_WITNESS,
    /** A salvage closes every table that is ahead of its cut, and gives out no number that the lost log may have used. */
    SALVAGE_QUARANTINE,

    /** A primary sends only flushed log, so that no standby holds what a crash of the primary takes back. */
    SEND_ONLY_FLUSHED,

    /** A standby syncs the log that it has received before it reports it as flushed. */
    SYNC_BEFORE_REPLY;

    /** The name that the setting uses. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
