package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real PostgreSQL 18 says what the settings are, and what a line of a settings file means. */
class SettingsAgainstPostgresTest {
    private static final Set<String> OURS_ALONE = Set.of(
            "wal_preallocate", "wal_recycle_batch", "wal_init_fallocate", "archive_directory", "disable_safeguards");
    private static final String REFUSED = "refused";

    private static Postgres postgres;

    @TempDir
    Path directory;

    @BeforeAll
    static void findPostgres() {
        postgres = Postgres.release(18);
    }

    @Test
    void unitsRangesAndDefaultsAreTheSame() throws SQLException {
        Map<String, String> theirs = new HashMap<>();
        try (Postgres.Server server = postgres.start();
                Connection connection = server.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        "select name, concat_ws(' ', vartype, unit, min_val, max_val, boot_val) from pg_settings")) {
            while (rows.next()) {
                theirs.put(rows.getString(1), rows.getString(2));
            }
        }
        assertThat(load().rows())
                .filteredOn(row -> !OURS_ALONE.contains(row.name()))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(facts(row)).as(row.name()).isEqualTo(theirs.get(row.name())));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fsync of",
                "fsync = o",
                "FSYNC='Y'#",
                "fsync = \"on\"",
                "fsync = on off",
                "fsync = 2",
                "fsync == on",
                "synchronous_commit = no",
                "synchronous_commit = of",
                "synchronous_commit = 'LOCAL'",
                "max_wal_size = 64mb",
                "max_wal_size = 1.5GB",
                "max_wal_size = '1.5GB'",
                "max_wal_size = '30.1 GB'",
                "max_wal_size = 64 MB",
                "max_wal_size = 0x40",
                "max_wal_size = 0100",
                "max_wal_size = 089",
                "max_wal_size = 100.5",
                "max_wal_size = 101.5",
                "max_wal_size = +64",
                "max_wal_size = 1e2",
                "max_wal_size = '1e2'",
                "max_wal_size = 2048TB",
                "max_wal_size = ''",
                "max_wal_size = '\\66\\64MB'",
                "wal_writer_flush_after = 100kB",
                "wal_writer_flush_after = 4097B",
                "wal_writer_delay = 1500us",
                "checkpoint_timeout = '0.51h'",
                "checkpoint_timeout = 29",
                "commit_delay = 1ms",
                "commit_delay = 100",
                "checkpoint_completion_target = .5",
                "checkpoint_completion_target = 1",
                "wal_buffers = 1"
            })
    void aLineMeansTheSame(String line) throws IOException {
        String name = line.split("\\W")[0];
        Files.writeString(directory.resolve("postgresql.conf"), line);
        Files.writeString(directory.resolve("miniwal.conf"), line);

        // With -C first, the server only prints a setting, and even root may run it.
        Program.Outcome theirs =
                postgres.program("postgres").with("-C", name, "-D", directory).run();

        assertThat(ourValue(name)).isEqualTo(theirs.status() == 0 ? theirs.out().strip() : REFUSED);
    }

    private String ourValue(String name) {
        try {
            return load().rows().stream()
                    .filter(row -> row.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow()
                    .setting();
        } catch (SettingException e) {
            return REFUSED;
        }
    }

    private Settings load() {
        return new SettingsLoader(directory, List.of(), Map.of(), 16 << 20).load();
    }

    private static String facts(Settings.Row row) {
        return (row.type() + " " + row.unit() + " " + row.min() + " " + row.max() + " " + row.bootValue())
                .replace(" null", "");
    }
}
