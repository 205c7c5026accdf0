package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Setting.Context;
import dev.miniwal.engine.settings.Setting.Domain;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.SettingException.Kind;
import dev.miniwal.engine.settings.Settings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Two layers of values: the engine's, which has every setting, and over it the few that one session has set. */
public final class SettingsValues implements Settings {
    private final Map<Setting<?>, Value<?>> configured;
    private final Map<Setting<?>, Value<?>> session;
    private final DeclaredSettings declared;

    SettingsValues(DeclaredSettings declared, Map<Setting<?>, Value<?>> configured, Map<Setting<?>, Value<?>> session) {
        this.declared = declared;
        this.configured = Map.copyOf(configured);
        this.session = Map.copyOf(session);
    }

    /** The refusal for a change that needs more than the caller can do. */
    static SettingException cannotChange(Setting<?> setting) {
        String hint = switch (setting.context()) {
            case READ_ONLY -> "It is read-only.";
            case START -> "Change it in the settings file or with ALTER SYSTEM, then restart.";
            case RELOAD, SESSION -> "Change it with ALTER SYSTEM, then call pg_reload_conf().";
        };
        return new SettingException(Kind.CANNOT_CHANGE_NOW, setting + " cannot be changed here", hint);
    }

    @Override
    @SuppressWarnings("unchecked") // A value is only ever filed under its own setting.
    public <T> T get(Setting<T> setting) {
        return (T) current(setting).value();
    }

    @Override
    public Setting<?> find(String name) {
        return declared.find(name);
    }

    @Override
    public String show(String name) {
        return current(find(name)).show();
    }

    @Override
    public List<Row> rows() {
        return configured.keySet().stream()
                .map(this::row)
                .sorted(Comparator.comparing(Row::name))
                .toList();
    }

    @Override
    public Settings withSessionValue(String name, String text) {
        Setting<?> setting = findForSession(name);
        Map<Setting<?>, Value<?>> changed = new HashMap<>(session);
        changed.put(setting, Value.parse(setting, text, Provenance.SESSION));
        return new SettingsValues(declared, configured, changed);
    }

    @Override
    public Settings withoutSessionValue(String name) {
        Map<Setting<?>, Value<?>> changed = new HashMap<>(session);
        changed.remove(findForSession(name));
        return new SettingsValues(declared, configured, changed);
    }

    @Override
    public Settings withSessionValuesOf(Settings other) {
        return new SettingsValues(declared, configured, ((SettingsValues) other).session);
    }

    public Settings withComputed(Setting<?> setting, String text) {
        Map<Setting<?>, Value<?>> changed = new HashMap<>(session);
        changed.put(setting, Value.parse(setting, text, Provenance.DEFAULT));
        return new SettingsValues(declared, configured, changed);
    }

    Value<?> configured(Setting<?> setting) {
        Value<?> value = configured.get(setting);
        if (value == null) {
            throw new IllegalArgumentException("the setting " + setting + " was not declared to this engine");
        }
        return value;
    }

    private Value<?> current(Setting<?> setting) {
        Value<?> own = session.get(setting);
        return own != null ? own : configured(setting);
    }

    private Setting<?> findForSession(String name) {
        Setting<?> setting = find(name);
        if (setting.context() != Context.SESSION) {
            throw cannotChange(setting);
        }
        return setting;
    }

    private Row row(Setting<?> setting) {
        Value<?> value = current(setting);
        Domain domain = setting.domain();
        return new Row(
                setting.name(),
                value.showBare(),
                domain.unit(),
                setting.description(),
                setting.context().postgresName(),
                domain.type(),
                value.origin().source(),
                domain.min(),
                domain.max(),
                domain.choices(),
                Value.defaultOf(setting).showBare(),
                configured(setting).showBare(),
                Objects.toString(value.origin().file(), null),
                value.origin().line(),
                value.pendingRestart());
    }
}
