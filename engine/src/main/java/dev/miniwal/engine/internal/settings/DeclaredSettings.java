package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The settings that one engine knows: its own, and then those that were declared to it. */
final class DeclaredSettings {
    private final Map<String, Setting<?>> byName = new LinkedHashMap<>();

    DeclaredSettings(List<Setting<?>> others) {
        EngineSettings.ALL.forEach(this::add);
        others.forEach(this::add);
    }

    private void add(Setting<?> setting) {
        Setting<?> namesake = byName.putIfAbsent(setting.name(), setting);
        if (namesake != null && !namesake.equals(setting)) {
            throw new IllegalArgumentException("two settings are named " + setting);
        }
    }

    List<Setting<?>> all() {
        return List.copyOf(byName.values());
    }

    /** As {@link Setting#find}. */
    Setting<?> find(String name) {
        Setting<?> exact = byName.get(name);
        return exact != null ? exact : Setting.find(name, byName.values());
    }
}
