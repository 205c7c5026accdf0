package dev.miniwal.engine.settings;

import static dev.miniwal.engine.settings.Setting.Context.RELOAD;
import static dev.miniwal.engine.settings.Setting.Context.START;
import static java.lang.Integer.MAX_VALUE;

import dev.miniwal.wal.Lsn;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The settings for archiving, slots and recovery from an archive. Every engine has them. Immutable. */
public final class ArchiveSettings {
    /** Whether finished segments are archived. */
    public enum Mode {
        OFF,
        ON,

        /** Also those that a standby restores. */
        ALWAYS
    }

    /** What recovery does when it has reached its target. */
    public enum TargetAction {
        /** Stays in recovery until it is promoted. */
        PAUSE,
        PROMOTE,
        SHUTDOWN
    }

    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("[ ]['T']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ][XXX][X][VV]")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    public static final Setting<Mode> ARCHIVE_MODE =
            Setting.choice("archive_mode", START, Mode.OFF, "Keeps each finished segment until it is archived.");

    public static final Setting<String> ARCHIVE_COMMAND = Setting.string(
                    "archive_command", RELOAD, "", "Shell command that archives the file at %p, whose name is %f.")
            .localOnly();

    public static final Setting<String> ARCHIVE_DIRECTORY = Setting.string(
                    "archive_directory", RELOAD, "", "Folder to archive into by durable copy, and to recover from.")
            .localOnly();

    public static final Setting<Duration> ARCHIVE_TIMEOUT = Setting.time(
            "archive_timeout",
            RELOAD,
            "0",
            Unit.SECONDS,
            0,
            MAX_VALUE / 2,
            "Finishes a segment that holds log after this long. 0 never does.");

    public static final Setting<Integer> MAX_REPLICATION_SLOTS =
            Setting.integer("max_replication_slots", START, 10, 0, 262_143, "Most slots that can exist.");

    public static final Setting<Long> MAX_SLOT_WAL_KEEP_SIZE = Setting.size(
            "max_slot_wal_keep_size",
            RELOAD,
            "-1",
            Unit.MEGABYTES,
            -1,
            MAX_VALUE,
            "Most log that a slot may keep before it is lost. -1 is no limit.");

    public static final Setting<String> RESTORE_COMMAND = Setting.string(
                    "restore_command", RELOAD, "", "Shell command that fetches the file named %f to %p.")
            .localOnly();

    public static final Setting<Duration> WAL_RETRIEVE_RETRY_INTERVAL = Setting.time(
            "wal_retrieve_retry_interval",
            RELOAD,
            "5s",
            Unit.MILLISECONDS,
            1,
            MAX_VALUE,
            "Pause before a standby tries its archive and its primary again.");

    public static final Setting<Duration> RECOVERY_MIN_APPLY_DELAY = Setting.time(
            "recovery_min_apply_delay",
            RELOAD,
            "0",
            Unit.MILLISECONDS,
            0,
            MAX_VALUE,
            "How old a commit must be before a standby replays it.");

    public static final Setting<Optional<String>> RECOVERY_TARGET = Setting.of(
            "recovery_target",
            START,
            Notation.optional(text -> matching("immediate", text), "The only value is immediate."),
            "",
            "If immediate, recovery stops as soon as the backup is consistent.");

    public static final Setting<String> RECOVERY_TARGET_NAME =
            Setting.string("recovery_target_name", START, "", "Restore point at which recovery stops.");

    public static final Setting<Optional<Instant>> RECOVERY_TARGET_TIME = Setting.of(
            "recovery_target_time",
            START,
            Notation.optional(
                    text -> TIME.parse(text, Instant::from),
                    "Write it as in '2026-01-31 14:30:00.5+01'. With no zone it is UTC."),
            "",
            "Time of the last commit that recovery replays.");

    public static final Setting<Optional<Lsn>> RECOVERY_TARGET_LSN = Setting.of(
            "recovery_target_lsn",
            START,
            Notation.optional(Lsn::parse, "Write it as in '0/1000028'."),
            "",
            "Position of the record at which recovery stops.");

    public static final Setting<Optional<Long>> RECOVERY_TARGET_XID = Setting.of(
            "recovery_target_xid",
            START,
            Notation.optional(Long::parseUnsignedLong, "Write the id as a whole number."),
            "",
            "Transaction at whose end recovery stops.");

    public static final Setting<Boolean> RECOVERY_TARGET_INCLUSIVE = Setting.bool(
            "recovery_target_inclusive",
            START,
            true,
            "Stops just after a target time, position or transaction. Off, just before.");

    /** {@code latest}, {@code current} or a number. Empty means {@code latest}. */
    public static final Setting<Optional<String>> RECOVERY_TARGET_TIMELINE = Setting.of(
            "recovery_target_timeline",
            START,
            Notation.optional(
                    text -> matching("latest|current|[1-9][0-9]{0,8}", text),
                    "Write latest, current or a timeline's number."),
            "latest",
            "Timeline that recovery follows: latest, current or a number.");

    public static final Setting<TargetAction> RECOVERY_TARGET_ACTION =
            Setting.choice("recovery_target_action", START, TargetAction.PAUSE, "What recovery does at its target.");

    static final List<Setting<?>> ALL = List.of(
            ARCHIVE_MODE,
            ARCHIVE_COMMAND,
            ARCHIVE_DIRECTORY,
            ARCHIVE_TIMEOUT,
            MAX_REPLICATION_SLOTS,
            MAX_SLOT_WAL_KEEP_SIZE,
            RESTORE_COMMAND,
            WAL_RETRIEVE_RETRY_INTERVAL,
            RECOVERY_MIN_APPLY_DELAY,
            RECOVERY_TARGET,
            RECOVERY_TARGET_NAME,
            RECOVERY_TARGET_TIME,
            RECOVERY_TARGET_LSN,
            RECOVERY_TARGET_XID,
            RECOVERY_TARGET_INCLUSIVE,
            RECOVERY_TARGET_TIMELINE,
            RECOVERY_TARGET_ACTION);

    private ArchiveSettings() {}

    private static String matching(String pattern, String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (!word.matches(pattern)) {
            throw new IllegalArgumentException(text);
        }
        return word;
    }
}
