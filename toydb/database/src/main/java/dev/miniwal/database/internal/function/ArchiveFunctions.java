package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.ArchiverStatus;
import dev.miniwal.checkpointer.ArchiverStatus.Attempt;
import dev.miniwal.checkpointer.SlotStatus;
import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.engine.Backups;
import dev.miniwal.wal.Lsn;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's functions and views for slots, the archive, backups and standbys. */
public final class ArchiveFunctions {
    private ArchiveFunctions() {}

    public static void define(Library functions, Library views) {
        defineSlots(functions, views);
        defineBackups(functions, views);
        functions.define("pg_is_in_recovery() bool", VOLATILE, a -> a.engine().isInRecovery());
        functions.define(
                "pg_last_wal_replay_lsn() pg_lsn",
                VOLATILE,
                a -> a.engine().replayLsn().map(Lsn::value).orElse(null));
        functions.define(
                "pg_promote(wait bool = true, wait_seconds int4 = 60) bool", VOLATILE, ArchiveFunctions::promote);
    }

    private static void defineSlots(Library functions, Library views) {
        functions.define(
                "pg_create_physical_replication_slot(slot_name text, immediately_reserve bool = false) (slot_name text, lsn pg_lsn)",
                ROWS,
                a -> Rows.single(a.text(0), restartLsn(a.engine().slots().create(a.text(0), a.truth(1)))));
        functions.define(
                "pg_replication_slot_advance(slot_name text, upto_lsn pg_lsn) (slot_name text, end_lsn pg_lsn)",
                ROWS,
                a -> Rows.single(
                        a.text(0),
                        a.engine().slots().advance(a.text(0), a.lsn(1)).value()));
        functions.define("pg_drop_replication_slot(slot_name text) void", VOLATILE, a -> {
            a.engine().slots().drop(a.text(0));
            return "";
        });
        views.define(
                "pg_replication_slots() (slot_name text, slot_type text, active bool, restart_lsn pg_lsn, wal_status text, safe_wal_size int8)",
                ROWS,
                a -> Rows.of(a.engine().slots().list().stream().map(ArchiveFunctions::slotRow)));
    }

    private static void defineBackups(Library functions, Library views) {
        functions.define(
                "pg_backup_start(label text, fast bool = false) pg_lsn",
                VOLATILE,
                a -> refusable(() -> a.engine().backups().start(a.text(0))).value());
        functions.define(
                "pg_backup_stop(wait_for_archive bool = true) (lsn pg_lsn, labelfile text, spcmapfile text)",
                ROWS,
                a -> {
                    Backups.Finished backup =
                            refusable(() -> a.engine().backups().stop(a.truth(0), a.context()::isCancelled));
                    return Rows.single(backup.end().value(), backup.label(), "");
                });
        functions.define(
                "pg_create_restore_point(name text) pg_lsn",
                VOLATILE,
                a -> refusable(() -> a.engine().backups().createRestorePoint(a.text(0)))
                        .value());
        functions.define(
                "pg_ls_archive_statusdir() (name text, size int8, modification timestamptz)",
                ROWS,
                a -> WalFunctions.listFiles(a.engine().segments().directory().resolve("archive_status")));
        views.define(
                """
                pg_stat_archiver() (archived_count int8, last_archived_wal text, last_archived_time timestamptz, \
                failed_count int8, last_failed_wal text, last_failed_time timestamptz, stats_reset timestamptz)""",
                ROWS,
                a -> archiverRow(
                        a.engine().backups().archiverStatus(), a.context().openedAt()));
    }

    private static boolean promote(Arguments a) {
        if (a.integer(1) <= 0) {
            throw INVALID_PARAMETER_VALUE.error("\"wait_seconds\" must be positive");
        }
        Duration timeout = Duration.ofSeconds(a.truth(0) ? a.integer(1) : 0);
        return refusable(() -> a.engine().promote(timeout)) || !a.truth(0);
    }

    private static Object[] slotRow(SlotStatus slot) {
        return new Object[] {
            slot.name(),
            "physical",
            slot.active(),
            restartLsn(slot),
            slot.state() == SlotStatus.State.UNUSED ? null : slot.state().name().toLowerCase(Locale.ROOT),
            slot.safeBytes().isPresent() ? slot.safeBytes().getAsLong() : null
        };
    }

    private static @Nullable Long restartLsn(SlotStatus slot) {
        return slot.restartLsn().map(Lsn::value).orElse(null);
    }

    private static Rows archiverRow(ArchiverStatus status, Instant since) {
        return Rows.single(
                status.archivedCount(),
                status.lastArchived().map(Attempt::fileName).orElse(null),
                status.lastArchived()
                        .map(attempt -> Timestamps.of(attempt.time()))
                        .orElse(null),
                status.failedCount(),
                status.lastFailed().map(Attempt::fileName).orElse(null),
                status.lastFailed()
                        .map(attempt -> Timestamps.of(attempt.time()))
                        .orElse(null),
                Timestamps.of(since));
    }

    private static <T> T refusable(Supplier<T> call) {
        try {
            return call.get();
        } catch (IllegalArgumentException refusal) {
            throw INVALID_PARAMETER_VALUE.error(requireNonNull(refusal.getMessage()));
        } catch (IllegalStateException refusal) {
            throw OBJECT_NOT_IN_PREREQUISITE_STATE.error(requireNonNull(refusal.getMessage()));
        }
    }
}
