package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.engine.settings.Setting.Context.READ_ONLY;
import static dev.miniwal.engine.settings.Setting.Context.SESSION;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Unit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of the SQL layer, beside the engine's. */
public final class SqlSettings {
    /** The lowest severity that a client is sent. */
    public enum MessageLevel {
        LOG,
        NOTICE,
        WARNING,
        ERROR
    }

    public static final Setting<Long> WORK_MEM = Setting.size(
            "work_mem",
            SESSION,
            "64MB",
            Unit.KILOBYTES,
            64,
            Integer.MAX_VALUE,
            "The memory that one statement may fill with rows to sort, group or return.");
    public static final Setting<String> TIME_ZONE =
            Setting.string("timezone", SESSION, "UTC", "The zone in which timestamps are read and shown.");
    public static final Setting<MessageLevel> CLIENT_MIN_MESSAGES = Setting.choice(
            "client_min_messages", SESSION, MessageLevel.NOTICE, "The least severe messages that a client is sent.");
    public static final Setting<Boolean> DEFAULT_READ_ONLY =
            Setting.bool("default_transaction_read_only", SESSION, false, "Whether a new transaction is read-only.");
    public static final Setting<Boolean> READ_ONLY_NOW =
            Setting.bool("transaction_read_only", SESSION, false, "Whether the current transaction is read-only.");
    public static final Setting<String> SERVER_VERSION = fixed("server_version", "18.0 (miniwal)");

    /** Settings with one value, which clients like to set all the same, and the ways that they spell it. */
    private static final Map<Setting<String>, String> SPELLINGS = Map.of(
            fixed("client_encoding", "UTF8"),
            "utf-?8|unicode|sql_ascii",
            fixed("datestyle", "ISO, MDY"),
            "iso(, *(mdy|dmy|ymd))?",
            fixed("intervalstyle", "postgres"),
            "postgres",
            fixed("bytea_output", "hex"),
            "hex",
            fixed("statement_timeout", "0"),
            "0",
            fixed("lock_timeout", "0"),
            "0",
            fixed("search_path", "public"),
            "(\"?\\$user\"?, *)?public",
            fixed("standard_conforming_strings", "on"),
            "on|true",
            fixed("default_transaction_isolation", "read committed"),
            "read (un)?committed",
            fixed("transaction_isolation", "read committed"),
            "read (un)?committed");

    public static final List<Setting<?>> ALL = Stream.concat(
                    SPELLINGS.keySet().stream(),
                    Stream.<Setting<?>>of(
                            WORK_MEM,
                            TIME_ZONE,
                            CLIENT_MIN_MESSAGES,
                            DEFAULT_READ_ONLY,
                            READ_ONLY_NOW,
                            SERVER_VERSION,
                            Setting.string("application_name", SESSION, "", "What the client calls itself."),
                            Setting.integer(
                                    "extra_float_digits",
                                    SESSION,
                                    1,
                                    1,
                                    3,
                                    "Any value gives the shortest exact form of a double."),
                            fixed("server_version_num", "180000"),
                            fixed("server_encoding", "UTF8"),
                            fixed("integer_datetimes", "on"),
                            fixed("in_hot_standby", "off"),
                            fixed("is_superuser", "on")))
            .toList();

    private SqlSettings() {}

    private static Setting<String> fixed(String name, String value) {
        return Setting.string(name, READ_ONLY, value, "Has this one value in miniwal.");
    }

    /** Whether setting it would change nothing, since it has one value. Asking for another is refused. */
    public static boolean isAlready(Setting<?> setting, @Nullable String value) {
        String spellings = SPELLINGS.get(setting);
        if (spellings != null
                && value != null
                && !value.toLowerCase(Locale.ROOT).matches(spellings)) {
            throw unsupported(setting.name() + " other than "
                    + quote(setting.defaultValue().toString()));
        }
        return spellings != null;
    }

    /** Three names are shown with capitals, and clients look for them so. */
    public static String displayName(String name) {
        return switch (name) {
            case "timezone" -> "TimeZone";
            case "datestyle" -> "DateStyle";
            case "intervalstyle" -> "IntervalStyle";
            default -> name;
        };
    }
}
