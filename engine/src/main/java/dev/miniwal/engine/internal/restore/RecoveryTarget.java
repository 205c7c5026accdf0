package dev.miniwal.engine.internal.restore;

import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.CommitPayload;
import dev.miniwal.wal.internal.format.RecordKind;
import dev.miniwal.wal.internal.format.RestorePointPayload;
import dev.miniwal.wal.internal.format.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Where replay is to stop.
 *
 * @param description for messages and the history file
 * @param isImmediate whether it stops as soon as the state is consistent
 */
record RecoveryTarget(
        String description, boolean isImmediate, Predicate<LogRecord> stopsBefore, Predicate<LogRecord> stopsAfter) {

    static final RecoveryTarget NONE =
            new RecoveryTarget("no recovery target specified", false, never -> false, never -> false);

    static RecoveryTarget of(Settings settings) {
        boolean inclusive = settings.get(ArchiveSettings.RECOVERY_TARGET_INCLUSIVE);
        List<RecoveryTarget> targets = Stream.of(
                        settings.get(ArchiveSettings.RECOVERY_TARGET)
                                .map(word -> new RecoveryTarget(
                                        "reached consistency", true, never -> false, never -> false)),
                        Optional.of(settings.get(ArchiveSettings.RECOVERY_TARGET_NAME))
                                .filter(name -> !name.isEmpty())
                                .map(RecoveryTarget::restorePoint),
                        settings.get(ArchiveSettings.RECOVERY_TARGET_TIME).map(time -> time(time, inclusive)),
                        settings.get(ArchiveSettings.RECOVERY_TARGET_LSN)
                                .map(lsn -> at(
                                        "LSN " + lsn,
                                        inclusive,
                                        record -> record.start().compareTo(lsn) >= 0)),
                        settings.get(ArchiveSettings.RECOVERY_TARGET_XID)
                                .map(id -> at(
                                        "transaction " + id,
                                        inclusive,
                                        record -> endsTransaction(record) && (int) record.xid() == id.intValue())))
                .flatMap(Optional::stream)
                .toList();
        if (targets.size() > 1) {
            throw new WalException(
                    "at most one of recovery_target, recovery_target_name, recovery_target_time, recovery_target_lsn and recovery_target_xid may be set");
        }
        return targets.isEmpty() ? NONE : targets.get(0);
    }

    private static RecoveryTarget restorePoint(String name) {
        return new RecoveryTarget(
                "at restore point \"" + name + "\"",
                false,
                never -> false,
                record -> RecordKind.RESTORE_POINT.matches(record)
                        && RestorePointPayload.decode(record.data()).name().equals(name));
    }

    /** Many transactions can end at one time, so only a later one shows that the last of them has passed. */
    private static RecoveryTarget time(Instant time, boolean inclusive) {
        Predicate<LogRecord> tooLate = record -> endsTransaction(record)
                && Timestamps.toInstant(CommitPayload.timestamp(record)).compareTo(time) >= (inclusive ? 1 : 0);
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
