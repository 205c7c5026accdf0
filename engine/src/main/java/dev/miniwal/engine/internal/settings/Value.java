package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.Setting;

/** One setting's checked value. */
record Value<T>(Setting<T> setting, T value, Provenance origin, boolean pendingRestart) {
    static <T> Value<T> defaultOf(Setting<T> setting) {
        return new Value<>(setting, setting.defaultValue(), Provenance.DEFAULT, false);
    }

    static <T> Value<T> parse(Setting<T> setting, String text, Provenance origin) {
        return new Value<>(setting, setting.parse(text), origin, false);
    }

    Value<T> awaitingRestart() {
        return new Value<>(setting, value, origin, true);
    }

    String show() {
        return setting.show(value);
    }

    String showBare() {
        return setting.showBare(value);
    }
}
