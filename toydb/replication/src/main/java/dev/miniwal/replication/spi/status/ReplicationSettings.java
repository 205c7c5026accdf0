package dev.miniwal.replication.spi.status;

import static dev.miniwal.engine.settings.Setting.Context.RELOAD;
import static dev.miniwal.engine.settings.Setting.Context.START;
import static java.lang.Integer.MAX_VALUE;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Unit;
import dev.miniwal.replication.spi.link.ConnInfo;
import dev.miniwal.wal.host.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings of streaming. */
public final class ReplicationSettings {
    public static final Setting<Optional<ConnInfo>> PRIMARY_CONNINFO = Setting.parsed(
                    "primary_conninfo", RELOAD, ConnInfo::parse, ConnInfo.HINT, "Primary from which a standby streams.")
            .localOnly();
    public static final Setting<Optional<String>> PRIMARY_SLOT_NAME = Setting.parsed(
            "primary_slot_name",
            RELOAD,
            ReplicationSettings::slotName,
            "A slot's name has 1 to 63 lower-case letters, digits and underscores.",
            "Slot on the primary that keeps the log for this standby.");
    public static final Setting<Optional<StandbyNames>> SYNCHRONOUS_STANDBY_NAMES = Setting.parsed(
            "synchronous_standby_names",
            RELOAD,
            StandbyNames::parse,
            "Write it as in 'east, west', 'FIRST 2 (east, west, *)' or 'ANY 1 (east, west)'.",
            "Standbys that a commit waits for.");
    public static final Setting<Integer> MAX_WAL_SENDERS =
            Setting.integer("max_wal_senders", START, 10, 0, 262_143, "Most connections for replication at once.");
    public static final Setting<Duration> WAL_SENDER_TIMEOUT = Setting.time(
            "wal_sender_timeout",
            RELOAD,
            "60s",
            Unit.MILLISECONDS,
            0,
            MAX_VALUE,
            "How long a standby may be silent before its stream is ended. 0 is no limit.");
    public static final Setting<Duration> WAL_RECEIVER_TIMEOUT = Setting.time(
            "wal_receiver_timeout",
            RELOAD,
            "60s",
            Unit.MILLISECONDS,
            0,
            MAX_VALUE,
            "How long a primary may be silent before its standby connects anew. 0 is no limit.");

    public static final List<Setting<?>> ALL = List.of(
            PRIMARY_CONNINFO,
            PRIMARY_SLOT_NAME,
            SYNCHRONOUS_STANDBY_NAMES,
            MAX_WAL_SENDERS,
            WAL_SENDER_TIMEOUT,
            WAL_RECEIVER_TIMEOUT);

    private ReplicationSettings() {}

    private static String slotName(String text) {
        if (!text.matches("[a-z0-9_]{1,63}")) {
            throw new IllegalArgumentException(text);
        }
        return text;
    }

    /** Half of a timeout: after so much silence one side asks the other for a sign of life, and then waits as long again. */
    public static long patienceNanos(Duration timeout) {
        return timeout.isZero() ? Scheduler.FOREVER - 1 : timeout.toNanos() / 2;
    }
}
