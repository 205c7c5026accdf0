package dev.miniwal.lab.spi.web;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.testkit.spi.stage.Setup;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import java.util.Map;
import java.util.Optional;

/** Tells a wrong name or value at once, where a scenario would find it only at the next start. */
final class KnownSettings {
    /** Only an open database has every layer's declarations. */
    private static final Settings ALL = ofANewDatabase();

    private KnownSettings() {}

    private static Settings ofANewDatabase() {
        try (Stage stage = new Stage(Setup.DEFAULT, Map.of(), false)) {
            return stage.server().database().engine().settings();
        }
    }

    static Optional<String> mistakeIn(String name, String value) {
        try {
            Setting<?> setting = ALL.find(name);
            if (setting.context() == Setting.Context.READ_ONLY || StagedServer.isCommand(name)) {
                return Optional.of(name + " cannot be set");
            } else if (!value.contains("${")) {
                setting.parse(value);
            }
            return Optional.empty();
        } catch (SettingException mistake) {
            return Optional.of(String.valueOf(mistake.getMessage()));
        }
    }
}
