package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.replication.spi.link.StandbyReport;
import dev.miniwal.replication.spi.status.ReceiverStatus;
import dev.miniwal.replication.spi.status.SenderStatus;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.wal.Lsn;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's functions and views for streaming and replay, and for asking what became of a transaction. */
public final class StandbyFunctions {
    private StandbyFunctions() {}

    public static void define(Library functions, Library views) {
        functions.define("pg_wal_replay_pause() void", VOLATILE, a -> pause(a, true));
        functions.define("pg_wal_replay_resume() void", VOLATILE, a -> pause(a, false));
        functions.define(
                "pg_is_wal_replay_paused() bool",
                VOLATILE,
                a -> running(a).pauseState() != ReplayControl.Pause.NOT_PAUSED);
        functions.define(
                "pg_get_wal_replay_pause_state() text",
                VOLATILE,
                a -> words(running(a).pauseState()));
        functions.define(
                "pg_last_wal_receive_lsn() pg_lsn",
                VOLATILE,
                a -> replay(a)
                        .flatMap(ReplayControl::receivedLsn)
                        .map(Lsn::value)
                        .orElse(null));
        functions.define(
                "pg_last_xact_replay_timestamp() timestamptz",
                VOLATILE,
                a -> replay(a)
                        .flatMap(ReplayControl::lastCommitTime)
                        .map(Timestamps::of)
                        .orElse(null));
        functions.define(
                "pg_current_xact_id() int8", STABLE, a -> a.context().storage().id());
        functions.define("pg_xact_status(int8) text", VOLATILE, StandbyFunctions::standing);
        views.define(
                """
                pg_stat_replication() (pid int4, application_name text, state text, sent_lsn pg_lsn, write_lsn pg_lsn, \
                flush_lsn pg_lsn, replay_lsn pg_lsn, sync_priority int4, sync_state text)""",
                ROWS,
                a -> Rows.of(a.context().replication().senders().stream().map(StandbyFunctions::senderRow)));
        views.define(
                """
                pg_stat_wal_receiver() (status text, receive_start_lsn pg_lsn, receive_start_tli int4, written_lsn pg_lsn, \
                flushed_lsn pg_lsn, received_tli int4, slot_name text, sender_host text, sender_port int4)""",
                ROWS,
                a -> Rows.of(a.context().replication().receiver().stream().map(StandbyFunctions::receiverRow)));
    }

    private static Optional<ReplayControl> replay(Arguments a) {
        return a.context().replication().replay();
    }

    private static ReplayControl running(Arguments a) {
        return replay(a)
                .filter(any -> a.engine().isInRecovery())
                .orElseThrow(() -> OBJECT_NOT_IN_PREREQUISITE_STATE.error("recovery is not in progress"));
    }

    private static String pause(Arguments a, boolean wanted) {
        running(a).pause(wanted);
        return "";
    }

    private static String standing(Arguments a) {
        StorageSession.Standing standing = a.context()
                .storage()
                .standingOf(a.integer(0))
                .filter(any -> a.integer(0) > 0)
                .orElseThrow(() -> INVALID_PARAMETER_VALUE.error("no transaction has had the id " + a.integer(0)));
        return words(
                standing == StorageSession.Standing.ABORTED && a.engine().isInRecovery()
                        ? StorageSession.Standing.IN_PROGRESS
                        : standing);
    }

    private static @Nullable Object[] senderRow(SenderStatus sender) {
        StandbyReport progress = sender.progress();
        return new @Nullable Object[] {
            (long) sender.id(),
            sender.applicationName(),
            words(sender.state()),
            known(sender.sentLsn()),
            known(progress.writtenLsn()),
            known(progress.flushedLsn()),
            known(progress.replayedLsn()),
            (long) sender.priority(),
            words(sender.syncState())
        };
    }

    private static @Nullable Object[] receiverRow(ReceiverStatus receiver) {
        return new @Nullable Object[] {
            "streaming",
            receiver.startLsn(),
            (long) receiver.timeline(),
            receiver.writtenLsn(),
            receiver.flushedLsn(),
            (long) receiver.timeline(),
            receiver.slot().orElse(null),
            receiver.primary().host(),
            (long) receiver.primary().port()
        };
    }

    private static @Nullable Long known(long lsn) {
        return lsn == 0 ? null : lsn;
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
