package dev.miniwal.engine.internal.settings;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Setting.Context;
import dev.miniwal.engine.settings.Setting.Domain;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The text of the two settings files that miniwal itself writes. */
final class SettingsText {
    private static final String SAMPLE_HEADER = """
            # Settings for miniwal, in the syntax of postgresql.conf: one "name = value" a line.
            # Each is shown at its default. To change one, remove the # before its name.
            # Sizes take B, kB, MB, GB or TB, and times take us, ms, s, min, h or d.
            # SELECT pg_reload_conf() applies a change to a running engine.
            """;
    private static final String AUTO_HEADER = """
            # ALTER SYSTEM rewrites this file. Its values win over those in miniwal.conf.
            """;

    private SettingsText() {}

    static String sample(List<Setting<?>> declared) {
        return declared.stream()
                .filter(setting -> setting.context() != Context.READ_ONLY)
                .map(SettingsText::paragraph)
                .collect(Collectors.joining("", SAMPLE_HEADER, ""));
    }

    static String auto(Map<String, String> values) {
        return values.entrySet().stream()
                .map(line -> line.getKey() + " = " + LineSyntax.quote(line.getValue()) + "\n")
                .collect(Collectors.joining("", AUTO_HEADER, ""));
    }

    private static String paragraph(Setting<?> setting) {
        Domain domain = setting.domain();
        return "\n# " + setting.description() + "\n"
                + (domain.choices().isEmpty() ? "" : "# One of: " + String.join(", ", domain.choices()) + ".\n")
                + (setting.context() == Context.START ? "# A change needs a restart.\n" : "")
                + "#" + setting + " = "
                + LineSyntax.quoteIfNeeded(Value.defaultOf(setting).show()) + "\n";
    }
}
