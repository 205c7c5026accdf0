package dev.miniwal.engine.internal.settings;

import static dev.miniwal.engine.settings.EngineSettings.FSYNC;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Setting.Context;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsLoaderTest {
    private static final Setting<String> GREETING = Setting.string("greeting", Context.SESSION, "hi", "Says hello.");

    @TempDir
    Path directory;

    private final Map<String, String> overrides = new HashMap<>();
    private int segmentSize = 16 << 20;

    @Test
    void theLastWordWins() throws IOException {
        conf("max_wal_size = nonsense\nmax_wal_size = 2GB\nmin_wal_size = 1GB\nwal_keep_size = 1GB");
        write("miniwal.auto.conf", "min_wal_size = 512MB\nwal_keep_size = 512MB");
        overrides.put("WAL_keep_size", "64MB");

        Settings settings = loader().load();

        assertThat(sourced(settings, "max_wal_size")).isEqualTo("2048 from configuration file, line 2");
        assertThat(sourced(settings, "min_wal_size")).isEqualTo("512 from configuration file, line 1");
        assertThat(sourced(settings, "wal_keep_size")).isEqualTo("64 from command line, line null");
        assertThat(sourced(settings, "fsync")).isEqualTo("on from default, line null");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fsync=off",
                "fsync off",
                "\tFSync\t=\tOFF\t",
                "fsync = 'off'# why",
                "\uFEFFfsync = off\r\n",
                "fsync\u00A0= no"
            })
    void aLineMayBeWrittenInManyWays(String line) throws IOException {
        conf(line);
        assertThat(loader().load().get(FSYNC)).isFalse();
    }

    @Test
    void aFileMayBeInUtf16AndNotInALegacyCodePage() throws IOException {
        Files.writeString(directory.resolve("miniwal.conf"), "greeting = 'olá'\r\n", UTF_16);
        assertThat(loader().load().get(GREETING)).isEqualTo("olá");

        Files.writeString(directory.resolve("miniwal.conf"), "greeting = 'olá'", ISO_8859_1);
        assertThatThrownBy(loader()::load).hasMessageContaining("miniwal.conf: line 1 is not valid UTF-8");
    }

    @Test
    void quotesAndEscapes() throws IOException {
        conf("greeting = 'it''s \\'#1\\'\\t\\101$' # comment's end");
        assertThat(loader().load().get(GREETING)).isEqualTo("it's '#1'\tA$");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            max_wall_size = 1GB    | UNKNOWN_NAME      | Did you mean "max_wal_size"?
            max-wal-size = 1GB     | UNKNOWN_NAME      | Did you mean "max_wal_size"?
            max_wal_size = 64mb    | BAD_VALUE         | Did you mean "64MB"?
            max_wal_size = 16MB    | BAD_VALUE         | The least for this directory is 32MB.
            max_wal_size = 1.5GB   | SYNTAX            | Did you mean '1.5GB'?
            max_wal_size = 64 MB   | SYNTAX            | Did you mean '64 MB'?
            fsync = "off"          | SYNTAX            | Did you mean 'off'?
            fsync: off;            | SYNTAX            | Did you mean 'off'?
            fsync =                | SYNTAX            | fsync has no value
            greeting = 'open       | SYNTAX            | must close on its line
            [section]              | SYNTAX            | expected the name of a setting
            wal_segment_size = 1MB | CANNOT_CHANGE_NOW | It is read-only.
            include 'gone.conf'    | SYNTAX            | gone.conf: it does not exist
            include_dir ''         | SYNTAX            | it is empty
            include 'miniwal.conf' | SYNTAX            | Does a file include itself?
            """)
    void aMistakeNamesItsFileAndLine(String line, SettingException.Kind kind, String advice) throws IOException {
        conf("# first\n" + line);
        assertThatThrownBy(loader()::load)
                .hasMessageStartingWith(directory.resolve("miniwal.conf") + ", line 2: ")
                .hasMessageContaining(advice)
                .isInstanceOfSatisfying(
                        SettingException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }

    @Test
    void includesAreRelativeToTheirFileAndReadInOrderOfName() throws IOException {
        conf("include_if_exists 'gone.conf'\ninclude_dir 'conf.d'");
        write("conf.d/2.conf", "include 'more.txt'");
        write("conf.d/1.conf", "greeting = first\nfsync = off");
        write("conf.d/more.txt", "greeting = second");
        write("conf.d/.hidden.conf", "not read at all");

        assertThat(loader().load().get(GREETING)).isEqualTo("second");
        assertThat(loader().load().get(FSYNC)).isFalse();
    }

    @Test
    void sizesFitTheDirectory() {
        segmentSize = 1 << 30;
        overrides.put("wal_buffers", "0");
        assertThat(shown(loader().load(), "wal_segment_size", "min_wal_size", "max_wal_size", "wal_buffers"))
                .containsExactly("1GB", "2GB", "2GB", "32kB");
    }

    @Test
    void aReloadAppliesWhatItCan() throws IOException {
        conf("fsync = off\nmax_wal_size = 2GB");
        Settings before = loader().load();
        conf("max_wal_size = lots\nwal_buffers = 1MB\ngreeting = hello");

        Settings after = loader().reload(before);

        assertThat(shown(after, "fsync", "max_wal_size", "wal_buffers", "greeting"))
                .containsExactly("on", "2GB", "4MB", "hello");
        assertThat(row(after, "wal_buffers").pendingRestart()).isTrue();
        conf("");
        assertThat(row(loader().reload(after), "wal_buffers").pendingRestart()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"no_such_setting = 1", "greeting = two words"})
    void aReloadThatCannotUnderstandTheFileChangesNothing(String line) throws IOException {
        Settings before = loader().load();
        conf("fsync = off\n" + line);
        assertThat(loader().reload(before)).isSameAs(before);
    }

    @Test
    void aSessionKeepsItsOwnValuesOverAReload() throws IOException {
        Settings engine = loader().load();
        Settings session = engine.withSessionValue("Greeting", "mine");
        conf("greeting = theirs\nfsync = off");

        session = loader().reload(engine).withSessionValuesOf(session);

        assertThat(shown(session, "greeting", "fsync")).containsExactly("mine", "off");
        assertThat(row(session, "greeting").resetValue()).isEqualTo("theirs");
        assertThat(session.withoutSessionValue("greeting").get(GREETING)).isEqualTo("theirs");
        assertThat(engine.get(GREETING)).isEqualTo("hi");
        assertThatThrownBy(() -> engine.withSessionValue("fsync", "off")).hasMessageContaining("pg_reload_conf");
        assertThatThrownBy(() -> engine.withSessionValue("wal_buffers", "8")).hasMessageContaining("restart");
    }

    @Test
    void alterSystemWritesWhatTheNextStartReads() throws IOException {
        String awkward = "it's a \\ # of\r\ntwo lines\u2028";
        write("miniwal.auto.conf", loader().autoConfWith("FSYNC", "off"));
        write("miniwal.auto.conf", loader().autoConfWith("greeting", awkward));
        assertThat(shown(loader().load(), "fsync", "greeting")).containsExactly("off", awkward);

        write("miniwal.auto.conf", loader().autoConfWith("fsync", null));
        assertThat(shown(loader().load(), "fsync", "greeting")).containsExactly("on", awkward);

        write("miniwal.auto.conf", loader().autoConfEmpty());
        assertThat(loader().load().get(GREETING)).isEqualTo("hi");
    }

    @Test
    void alterSystemRefusesWhatTheNextStartWould() {
        assertThatThrownBy(() -> loader().autoConfWith("min_wal_size", "2MB")).hasMessageContaining("two segments");
        assertThatThrownBy(() -> loader().autoConfWith("wal_block_size", "8192"))
                .hasMessageContaining("read-only");
        assertThatThrownBy(() -> loader().autoConfWith("fsnc", null)).hasMessageContaining("Did you mean \"fsync\"?");
    }

    @Test
    void theSampleFileShowsTheDefaults() throws IOException {
        Settings defaults = loader().load();
        conf(SettingsLoader.sampleFile(List.of(GREETING)).replaceAll("(?m)^#(?=\\w)", ""));

        assertThat(loader().load().rows())
                .filteredOn(row -> !row.context().equals("internal"))
                .isNotEmpty()
                .allSatisfy(row -> {
                    assertThat(row.source()).isEqualTo("configuration file");
                    assertThat(row.setting())
                            .isEqualTo(row(defaults, row.name()).setting());
                });
    }

    private SettingsLoader loader() {
        return new SettingsLoader(directory, List.of(GREETING), overrides, segmentSize);
    }

    private void conf(String text) throws IOException {
        write("miniwal.conf", text);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }

    private static List<String> shown(Settings settings, String... names) {
        return List.of(names).stream().map(settings::show).toList();
    }

    private static String sourced(Settings settings, String name) {
        Settings.Row row = row(settings, name);
        return row.setting() + " from " + row.source() + ", line " + row.sourceLine();
    }

    private static Settings.Row row(Settings settings, String name) {
        return settings.rows().stream()
                .filter(row -> row.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
