package dev.miniwal.archive.spi.restore;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.RecordTime;
import dev.miniwal.wal.spi.format.RestorePointPayload;
import java.time.Instant;
import java.util.function.Predicate;

/**
 * Where replay is to stop.
 *
 * @param description for messages and the history file
 * @param isImmediate whether it stops as soon as the state is consistent
 */
public record RecoveryTarget(
        String description, boolean isImmediate, Predicate<LogRecord> stopsBefore, Predicate<LogRecord> stopsAfter) {

    public static final RecoveryTarget NONE =
            new RecoveryTarget("no recovery target specified", false, never -> false, never -> false);

    /** Stops as soon as the state is consistent. */
    public static RecoveryTarget immediate() {
        return new RecoveryTarget("reached consistency", true, never -> false, never -> false);
    }

    public static RecoveryTarget lsn(Lsn lsn, boolean inclusive) {
        return at("LSN " + lsn, inclusive, record -> record.start().compareTo(lsn) >= 0);
    }

    public static RecoveryTarget transaction(long id, boolean inclusive) {
        return at("transaction " + id, inclusive, record -> endsTransaction(record) && (int) record.xid() == (int) id);
    }

    public static RecoveryTarget restorePoint(String name) {
        return new RecoveryTarget(
                "at restore point \"" + name + "\"",
                false,
                never -> false,
                record -> RecordKind.RESTORE_POINT.matches(record)
                        && RestorePointPayload.decode(record.data()).name().equals(name));
    }

    /** Many transactions can end at one time, so only a later one shows that the last of them has passed. */
    public static RecoveryTarget time(Instant time, boolean inclusive) {
        Predicate<LogRecord> tooLate = record -> endsTransaction(record)
                && RecordTime.toInstant(CommitPayload.timestamp(record)).compareTo(time) >= (inclusive ? 1 : 0);
        return new RecoveryTarget((inclusive ? "after " : "before ") + time, false, tooLate, never -> false);
    }

    private static RecoveryTarget at(String what, boolean inclusive, Predicate<LogRecord> isIt) {
        return inclusive
                ? new RecoveryTarget("after " + what, false, never -> false, isIt)
                : new RecoveryTarget("before " + what, false, isIt, never -> false);
    }

    private static boolean endsTransaction(LogRecord record) {
        return RecordKind.COMMIT.matches(record) || RecordKind.ABORT.matches(record);
    }
}
