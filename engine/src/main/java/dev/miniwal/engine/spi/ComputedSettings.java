package dev.miniwal.engine.spi;

import dev.miniwal.engine.internal.settings.SettingsValues;
import dev.miniwal.engine.settings.Settings;

/** Gives a value to a setting that users can only read. */
public final class ComputedSettings {
    private ComputedSettings() {}

    public static Settings with(Settings settings, String name, String text) {
        return ((SettingsValues) settings).withComputed(settings.find(name), text);
    }
}
