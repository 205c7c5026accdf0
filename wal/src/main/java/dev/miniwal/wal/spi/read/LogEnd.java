package dev.miniwal.wal.spi.read;

/**
 * Where and why a reader could go no further. The log has no end marker, so this alone does not say whether the log
 * ends here, was torn here, or is damaged here.
 *
 * <p>PostgreSQL keeps the same in {@code EndOfWalRecoveryInfo}, where the last two are {@code missingContrecPtr} and
 * {@code abortedRecPtr}.
 *
 * @param lastRecordLsn the start of the last good record, or 0 if there was none
 * @param goodUpToLsn the end of that record, or the position at which reading began
 * @param failedAtLsn the page where a record failed that had begun on an earlier page; otherwise {@code goodUpToLsn}
 * @param tornLsn the start of such a record, or 0
 */
public record LogEnd(long lastRecordLsn, long goodUpToLsn, long failedAtLsn, long tornLsn, String reason) {
    /** The end of a log that has nothing in it before a position. */
    public static LogEnd emptyAt(long lsn) {
        return new LogEnd(0, lsn, lsn, 0, "the log is empty");
    }

    public boolean hasTornRecord() {
        return tornLsn != 0;
    }
}
