package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.SettingException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A setting that the page offers, with the values worth trying. */
public record Switch(String name, String description, List<String> choices) {
    public static final List<Switch> ALL = List.of(
            of("synchronous_commit", "on", "off"),
            of("fsync", "on", "off"),
            of("full_page_writes", "on", "off"),
            of("wal_preallocate", "auto", "checkpoint", "off"),
            of("wal_init_zero", "on", "off"),
            of("wal_init_fallocate", "on", "off"),
            of("wal_recycle", "on", "off"),
            of("wal_recycle_batch", "on", "off"),
            of("max_wal_size", "4MB", "8MB", "16MB"));

    /** The settings whose values go with each frame. */
    static final List<String> NAMES = Stream.concat(ALL.stream().map(Switch::name), Stream.of("disable_safeguards"))
            .toList();

    /** A value as {@code SHOW} would print it, or the default for none. A bad value stays as it was written. */
    static String show(String name, @Nullable String text) {
        return show(Setting.find(name, EngineSettings.ALL), text);
    }

    private static <T> String show(Setting<T> setting, @Nullable String text) {
        if (text == null) {
            return setting.show(setting.defaultValue());
        }
        try {
            return setting.show(setting.parse(text));
        } catch (SettingException bad) {
            return text;
        }
    }

    private static Switch of(String name, String... choices) {
        return new Switch(name, Setting.find(name, EngineSettings.ALL).description(), List.of(choices));
    }
}
