package dev.miniwal.engine.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Setting.Domain;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.wal.Safeguard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/settings.md to the code. */
class SettingsPageTest {
    @TempDir
    Path directory;

    private String page;

    @BeforeEach
    void readPage() throws IOException {
        page = Files.readString(Path.of(System.getProperty("miniwal.root"), "docs", "settings.md"));
    }

    @Test
    void theTableIsTheDeclarations() {
        String rows = EngineSettings.ALL.stream().map(SettingsPageTest::row).collect(Collectors.joining());
        assertThat(page).contains("|---|\n" + rows + "\n");
    }

    @Test
    void everySafeguardIsNamed() {
        for (Safeguard safeguard : Safeguard.values()) {
            assertThat(page).contains("`" + safeguard.name().toLowerCase(Locale.ROOT) + "`");
        }
    }

    @Test
    void theExampleLoads() throws IOException {
        Settings settings = load(page.split("```(conf)?\n")[1]);
        assertThat(settings.show("max_wal_size")).isEqualTo("1536MB");
    }

    @Test
    void theErrorIsTheRealOne() {
        String message = catchThrowable(() -> load("\n\nmax_wal_size = 64mb")).getMessage();
        assertThat(page).contains(message.replace(directory.toString(), "data"));
    }

    private Settings load(String conf) throws IOException {
        Files.writeString(directory.resolve("miniwal.conf"), conf);
        return new SettingsLoader(directory, List.of(), Map.of(), 16 << 20).load();
    }

    private static String row(Setting<?> setting) {
        String initial = Value.defaultOf(setting).show();
        return String.join(
                        " | ",
                        "| `" + setting + "`",
                        initial.isEmpty() ? "empty" : initial,
                        values(setting.domain()),
                        setting.context().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                        setting.description())
                + " |\n";
    }

    private static String values(Domain domain) {
        return switch (domain.type()) {
            case "bool" -> "on, off";
            case "enum" -> String.join(", ", domain.choices());
            case "string" -> "text";
            default ->
                (domain.max().equals("2147483647") ? domain.min() + " or more" : domain.min() + " to " + domain.max())
                        + (domain.unit() == null ? "" : " (" + domain.unit() + ")");
        };
    }
}
