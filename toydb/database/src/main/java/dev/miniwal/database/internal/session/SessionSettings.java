package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.CANT_CHANGE_RUNTIME_PARAM;
import static dev.miniwal.database.internal.SqlState.INSUFFICIENT_PRIVILEGE;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.Loggers;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    private final Engine engine;
    private final boolean restricted;
    private final Map<String, String> initial = new HashMap<>();
    private final Map<String, String> local = new HashMap<>();
    private Map<String, String> session = Map.of();
    private Map<String, String> committed = session;

    private Settings base;
    private Settings effective;
    private ZoneId zone = ZoneOffset.UTC;
    private Map<String, String> reported = Map.of();

    SessionSettings(Engine engine, boolean restricted) {
        this.engine = engine;
        this.restricted = restricted;
        this.base = engine.settings();
        this.effective = base;
        recompute();
    }

    Settings current() {
        return effective;
    }

    ZoneId zone() {
        return zone;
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

    void setInitial(String name, String value) {
        Setting<?> setting = settable(name, value);
        if (setting != null) {
            base.withSessionValue(name, value);
            initial.put(setting.name(), value);
            recompute();
        }
    }

    /** A null value means the default. */
    void set(String name, @Nullable String value, Reach reach) {
        Setting<?> setting = settable(name, value);
        if (setting == null) {
            return;
        } else if (reach == Reach.SYSTEM) {
            alterSystem(setting, value);
            return;
        }
        String text = value != null ? value : initial.getOrDefault(setting.name(), base.show(name));
        base.withSessionValue(name, text); // Throws before anything has changed.
        if (setting.equals(SqlSettings.DEFAULT_READ_ONLY)) {
            // The default is for later transactions. This one stays as it began.
            local.putIfAbsent(SqlSettings.READ_ONLY_NOW.name(), effective.show(SqlSettings.READ_ONLY_NOW.name()));
        }
        if (reach == Reach.TRANSACTION || setting.equals(SqlSettings.READ_ONLY_NOW)) {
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
            local.keySet().retainAll(Set.of(SqlSettings.READ_ONLY_NOW.name()));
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
        if (setting.equals(SqlSettings.READ_ONLY_NOW)) {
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
        if (value != null && setting.equals(SqlSettings.TIME_ZONE)) {
            Timestamps.zone(value);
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
        if (settings.get(SqlSettings.DEFAULT_READ_ONLY) && !local.containsKey(SqlSettings.READ_ONLY_NOW.name())) {
            settings = settings.withSessionValue(SqlSettings.READ_ONLY_NOW.name(), "on");
        }
        effective = settings;
        try {
            zone = Timestamps.zone(settings.get(SqlSettings.TIME_ZONE));
        } catch (SqlException fromAReloadedFile) {
            LOG.warn("{}; keeping {}", fromAReloadedFile.getMessage(), zone);
        }
        Map<String, String> values = new TreeMap<>();
        REPORTED.forEach(name -> values.put(SqlSettings.displayName(name), effective.show(name)));
        reported = values.equals(reported) ? reported : Collections.unmodifiableMap(values);
    }
}
