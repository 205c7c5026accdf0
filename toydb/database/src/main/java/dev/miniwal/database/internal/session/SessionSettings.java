package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.CANT_CHANGE_RUNTIME_PARAM;
import static dev.miniwal.database.internal.SqlState.INSUFFICIENT_PRIVILEGE;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.type.Zones;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.ComputedSettings;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.storage.spi.Storage;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One session's settings: the engine's, then what the client gave at the start, then {@code SET}, then {@code SET
 * LOCAL}. A {@code SET} is undone if its transaction rolls back.
 */
final class SessionSettings {
    private static final Logger LOG = Loggers.of(SessionSettings.class);
    private static final List<String> REPORTED = List.of(
            "application_name",
            "client_encoding",
            "datestyle",
            "default_transaction_read_only",
            "in_hot_standby",
            "integer_datetimes",
            "intervalstyle",
            "is_superuser",
            "search_path",
            "server_encoding",
            "server_version",
            "standard_conforming_strings",
            "timezone");

    /** The settings that belong to one transaction, by those that give their defaults. */
    private static final Map<Setting<?>, Setting<?>> MODES = Map.of(
            SqlSettings.DEFAULT_READ_ONLY,
            SqlSettings.READ_ONLY_NOW,
            SqlSettings.DEFAULT_ISOLATION,
            SqlSettings.ISOLATION_NOW);

    /** How they stood at a savepoint. */
    record Mark(Map<String, String> session, Map<String, String> local) {}

    private final Engine engine;
    private Charset encoding = UTF_8;
    private final boolean restricted;
    private final Map<String, String> initial = new HashMap<>();
    private final Map<String, String> local = new HashMap<>();
    private Map<String, String> session = Map.of();
    private Map<String, String> committed = session;

    private Settings base;
    private Settings effective;

    /** A transaction that began on a standby stays read-only through a promotion. */
    private boolean onStandby;

    private ZoneId zone = ZoneOffset.UTC;
    private Map<String, String> reported = Map.of();

    SessionSettings(Engine engine, boolean restricted) {
        this.engine = engine;
        this.restricted = restricted;
        this.base = engine.settings();
        this.effective = base;
        this.onStandby = isHotStandby();
        recompute();
    }

    Settings current() {
        return effective;
    }

    ZoneId zone() {
        return zone;
    }

    Charset encoding() {
        return encoding;
    }

    Mark mark() {
        return new Mark(session, Map.copyOf(local));
    }

    void rollBackTo(Mark mark) {
        if (!mark.equals(mark())) {
            session = mark.session;
            local.clear();
            local.putAll(mark.local);
            recompute();
        }
    }

    Map<String, String> reported() {
        return reported;
    }

    /** Picks up a reload. It is called between statements, so that none sees two values. */
    void refresh() {
        if (!base.equals(engine.settings())) {
            recompute();
        }
    }

    private boolean isHotStandby() {
        return engine.isInRecovery() && base.get(Storage.HOT_STANDBY);
    }

    void beginTransaction() {
        if (onStandby && !isHotStandby()) {
            onStandby = false;
            recompute();
        }
    }

    void setInitial(String name, String value) {
        Setting<?> setting = settable(name, value);
        if (setting != null) {
            base.withSessionValue(name, value);
            initial.put(setting.name(), SqlSettings.canonical(setting, value, effective));
            recompute();
        }
    }

    /** A null value means the default. */
    void set(String name, @Nullable String given, Reach reach) {
        Setting<?> setting = settable(name, given);
        if (setting == null) {
            return;
        }
        String value = given == null ? null : SqlSettings.canonical(setting, given, effective);
        if (reach == Reach.SYSTEM) {
            alterSystem(setting, value);
            return;
        }
        String text = value != null ? value : initial.getOrDefault(setting.name(), base.show(name));
        base.withSessionValue(name, text); // Throws before anything has changed.
        Setting<?> mode = MODES.get(setting);
        if (mode != null) {
            // The default is for later transactions. This one stays as it began.
            local.putIfAbsent(mode.name(), effective.show(mode.name()));
        }
        if (reach == Reach.TRANSACTION || MODES.containsValue(setting)) {
            local.put(setting.name(), text);
        } else {
            local.remove(setting.name());
            session = new HashMap<>(session);
            session.compute(setting.name(), (key, old) -> value);
        }
        recompute();
    }

    void resetAll(Reach reach) {
        if (reach != Reach.SYSTEM) {
            session = Map.of();
            local.clear();
            MODES.values().forEach(mode -> local.put(mode.name(), effective.show(mode.name())));
            recompute();
        } else if (restricted) {
            throw INSUFFICIENT_PRIVILEGE.error("ALTER SYSTEM RESET ALL is not allowed on this connection");
        } else {
            engine.resetSystem();
        }
    }

    void endTransaction(boolean commit) {
        boolean changed = !local.isEmpty() || !session.equals(committed);
        committed = commit ? session : committed;
        session = committed;
        local.clear();
        if (changed) {
            recompute();
        }
    }

    private void alterSystem(Setting<?> setting, @Nullable String value) {
        if (MODES.containsValue(setting)) {
            throw CANT_CHANGE_RUNTIME_PARAM.error(setting.name() + " belongs to one transaction");
        }
        engine.alterSystem(setting.name(), value);
    }

    /** Returns null if there is nothing to do. */
    private @Nullable Setting<?> settable(String name, @Nullable String value) {
        Setting<?> setting = base.find(name);
        if (restricted && setting.isLocalOnly()) {
            throw INSUFFICIENT_PRIVILEGE
                    .error("permission denied to set parameter " + quote(setting.name()))
                    .withHint("It can be set in miniwal.conf, or on a local connection.");
        }

        return SqlSettings.isAlready(setting, value) ? null : setting;
    }

    private void recompute() {
        base = engine.settings();
        Settings settings = base;
        for (Map<String, String> layer : List.of(initial, session, local)) {
            for (Map.Entry<String, String> entry : layer.entrySet()) {
                settings = settings.withSessionValue(entry.getKey(), entry.getValue());
            }
        }
        for (Setting<String> setting : SqlSettings.withGrammar()) {
            settings = spelledRight(settings, setting);
        }
        for (Map.Entry<Setting<?>, Setting<?>> mode : MODES.entrySet()) {
            String name = mode.getValue().name();
            if (!local.containsKey(name)
                    && !settings.get(mode.getKey()).equals(mode.getKey().defaultValue())) {
                settings = settings.withSessionValue(
                        name, settings.show(mode.getKey().name()));
            }
        }
        if (onStandby) {
            settings = ComputedSettings.with(settings, "in_hot_standby", "on")
                    .withSessionValue(SqlSettings.READ_ONLY_NOW.name(), "on");
        }
        effective = settings;
        zone = Zones.named(settings.get(SqlSettings.TIME_ZONE));
        encoding = SqlSettings.clientEncoding(settings);
        Map<String, String> values = new TreeMap<>();
        REPORTED.forEach(name -> values.put(SqlSettings.displayName(name), effective.show(name)));
        reported = values.equals(reported) ? reported : Collections.unmodifiableMap(values);
    }

    /** A file that was reloaded may hold anything. */
    private Settings spelledRight(Settings settings, Setting<String> setting) {
        String value = settings.get(setting);
        try {
            String right = SqlSettings.canonical(setting, settings);
            return right.equals(value) ? settings : settings.withSessionValue(setting.name(), right);
        } catch (SqlException e) {
            String kept = effective.get(setting).equals(value) ? setting.defaultValue() : effective.get(setting);
            LOG.warn("{}; keeping {}", e.getMessage(), kept);
            return settings.withSessionValue(setting.name(), kept);
        }
    }
}
