package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.engine.settings.Setting.Context.READ_ONLY;
import static dev.miniwal.engine.settings.Setting.Context.SESSION;

import dev.miniwal.database.internal.syntax.Names;
import dev.miniwal.database.internal.type.Zones;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.settings.Unit;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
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
    public static final Setting<Long> TOTAL_WORK_MEM = Setting.size(
            "total_work_mem",
            Setting.Context.START,
            Math.max(1, (Runtime.getRuntime().maxMemory() / 3) >> 20) + "MB",
            Unit.KILOBYTES,
            1024,
            Integer.MAX_VALUE,
            "The memory that all statements together may hold. The default is a third of the heap.");
    public static final Setting<Duration> STATEMENT_TIMEOUT = Setting.time(
            "statement_timeout",
            SESSION,
            "0",
            Unit.MILLISECONDS,
            0,
            Integer.MAX_VALUE,
            "How long a statement may run, or 0 for any time.");
    public static final Setting<Duration> LOCK_TIMEOUT = Setting.time(
            "lock_timeout",
            SESSION,
            "0",
            Unit.MILLISECONDS,
            0,
            Integer.MAX_VALUE,
            "How long one wait for a lock may take, or 0 for any time.");
    public static final Setting<String> SEARCH_PATH = Setting.string(
            "search_path", SESSION, "\"$user\", public", "The schemas in which a bare name is looked for.");
    public static final Setting<String> ROLE =
            Setting.string("role", SESSION, "none", "The user's own name, or none. There is no other role.");
    public static final Setting<String> DATE_STYLE = Setting.string(
            "datestyle",
            SESSION,
            "ISO, MDY",
            "How a date such as 01/02/03 is read. Dates are always shown as in ISO 8601.");
    public static final Setting<String> CLIENT_ENCODING =
            Setting.string("client_encoding", SESSION, "UTF8", "The encoding of text on the wire and in COPY.");
    public static final Setting<String> DEFAULT_ISOLATION = Setting.string(
            "default_transaction_isolation", SESSION, "read committed", "The isolation level of a new transaction.");
    public static final Setting<String> ISOLATION_NOW = Setting.string(
            "transaction_isolation", SESSION, "read committed", "The isolation level of the current transaction.");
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
    private static final Map<Setting<String>, String> SPELLINGS = Map.ofEntries(
            Map.entry(fixed("intervalstyle", "postgres"), "postgres"),
            Map.entry(fixed("bytea_output", "hex"), "hex"),
            Map.entry(fixed("standard_conforming_strings", "on"), "on|true"),
            Map.entry(fixed("idle_in_transaction_session_timeout", "0"), "0"),
            Map.entry(fixed("transaction_timeout", "0"), "0"),
            // These are about what does not exist here. Every dump by pg_dump sets them.
            Map.entry(fixed("check_function_bodies", "on"), "on|off|true|false"),
            Map.entry(fixed("row_security", "on"), "on|off"),
            Map.entry(fixed("escape_string_warning", "on"), "on|off"),
            Map.entry(fixed("xmloption", "content"), "content"),
            Map.entry(fixed("default_tablespace", ""), ""),
            Map.entry(fixed("default_with_oids", "off"), "off|false"),
            Map.entry(fixed("default_table_access_method", "heap"), "heap"));

    /** PostgreSQL's names for the encodings that a client may ask for, and Java's. */
    private static final Map<String, String> ENCODINGS = Map.of(
            "UTF8",
            "UTF-8",
            "LATIN1",
            "ISO-8859-1",
            "LATIN2",
            "ISO-8859-2",
            "LATIN9",
            "ISO-8859-15",
            "WIN1250",
            "windows-1250",
            "WIN1251",
            "windows-1251",
            "WIN1252",
            "windows-1252");

    public static final List<Setting<?>> ALL = Stream.concat(
                    SPELLINGS.keySet().stream(),
                    Stream.<Setting<?>>of(
                            WORK_MEM,
                            TOTAL_WORK_MEM,
                            STATEMENT_TIMEOUT,
                            LOCK_TIMEOUT,
                            SEARCH_PATH,
                            ROLE,
                            DATE_STYLE,
                            CLIENT_ENCODING,
                            DEFAULT_ISOLATION,
                            ISOLATION_NOW,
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
                            fixed("max_index_keys", "32"),
                            fixed("max_identifier_length", "63"),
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

    /** The one spelling of a value that is stored as text but has a grammar. Throws if it is no such value. */
    public static String canonical(Setting<?> setting, String value, Settings current) {
        String upper = value.strip().toUpperCase(Locale.ROOT);
        if (setting.equals(TIME_ZONE)) {
            Zones.named(value);
        } else if (setting.equals(SEARCH_PATH)) {
            Names.split(value, ",");
        } else if (setting.equals(CLIENT_ENCODING)) {
            String name = upper.replaceAll("[-_]", "")
                    .replaceFirst("^(UNICODE|SQLASCII)$", "UTF8")
                    .replace("WINDOWS", "WIN")
                    .replaceFirst("^ISO88591$", "LATIN1");
            if (!ENCODINGS.containsKey(name)) {
                throw unsupported("client_encoding " + quote(value))
                        .withHint("Set PGCLIENTENCODING to one of "
                                + String.join(", ", new TreeSet<>(ENCODINGS.keySet())) + ".");
            }
            return name;
        } else if (setting.equals(DATE_STYLE)) {
            if (!upper.matches("ISO|(ISO, *)?(MDY|DMY|YMD)")) {
                throw unsupported("datestyle other than ISO with MDY, DMY or YMD");
            }
            return upper.equals("ISO") ? "ISO, " + dateOrder(current) : "ISO, " + upper.substring(upper.length() - 3);
        } else if (setting.equals(ISOLATION_NOW) || setting.equals(DEFAULT_ISOLATION)) {
            if (!upper.matches("READ (UN)?COMMITTED|REPEATABLE READ|SERIALIZABLE")) {
                throw INVALID_PARAMETER_VALUE.error(
                        "invalid value for parameter " + quote(setting.name()) + ": " + quote(value));
            }
            return upper.toLowerCase(Locale.ROOT);
        }
        return value;
    }

    /** Those that {@link #canonical} has something to say about. */
    public static List<Setting<String>> withGrammar() {
        return List.of(TIME_ZONE, SEARCH_PATH, CLIENT_ENCODING, DATE_STYLE, DEFAULT_ISOLATION, ISOLATION_NOW);
    }

    public static String dateOrder(Settings settings) {
        String style = settings.get(DATE_STYLE).toUpperCase(Locale.ROOT);
        return style.endsWith("DMY") ? "DMY" : style.endsWith("YMD") ? "YMD" : "MDY";
    }

    public static Charset clientEncoding(Settings settings) {
        return Charset.forName(ENCODINGS.getOrDefault(settings.get(CLIENT_ENCODING), "UTF-8"));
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

    /** Flyway sets the role back to its user's after each step. Any other role would promise limits that nothing keeps. */
    public static void checkRole(String setting, @Nullable String value, String user) {
        if (setting.equalsIgnoreCase(ROLE.name())
                && value != null
                && !value.equals(ROLE.defaultValue())
                && !value.equals(user)) {
            throw INVALID_PARAMETER_VALUE.error("role " + quote(value) + " does not exist");
        }
    }

    /** The value in force, spelled as {@code SHOW} gives it. A default is so already. */
    public static String canonical(Setting<String> setting, Settings settings) {
        String value = settings.get(setting);
        return value.equals(setting.defaultValue()) ? value : canonical(setting, value, settings);
    }
}
