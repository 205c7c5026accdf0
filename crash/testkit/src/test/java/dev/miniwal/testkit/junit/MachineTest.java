package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.simdisk.model.Survival;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Simulated(sql = "create table notes (note text)")
class MachineTest {
    @Test
    void aCommitSurvivesAPowerCut(Machine machine, DataSource source) throws SQLException {
        source.getConnection().createStatement().execute("insert into notes values ('kept')");

        machine.cutPower();
        machine.recover();

        ResultSet rows = source.getConnection().createStatement().executeQuery("select note from notes");
        assertThat(rows.next()).isTrue();
    }

    @Test
    void aCrashBreaksConnectionsAndKeepsTheUrl(Machine machine, @JdbcUrl String url) throws SQLException {
        Connection before = DriverManager.getConnection(url);

        machine.kill();

        assertThatThrownBy(() -> before.createStatement().execute("select 1")).isInstanceOf(SQLException.class);
        assertThatThrownBy(machine::database).hasMessage("the machine is down: call recover() first");
        machine.recover();
        assertThat(DriverManager.getConnection(url).isValid(0)).isTrue();
    }

    @Test
    @Simulated(sql = "create table notes (note text)", settings = "fsync = off")
    void whatIsUnsyncedSurvivesAKillButNotACut(Machine machine) {
        add(machine, "unsynced");

        machine.kill();
        machine.recover();
        assertThat(notes(machine)).containsExactly("unsynced");

        machine.cutPower(Survival.NOTHING);
        machine.recover();
        assertThat(notes(machine)).isEmpty();
    }

    @Test
    @Simulated(sql = "create table notes (note text)", settings = "wal_preallocate=off")
    void aFailedSyncLeavesTheOutcomeUnknown(Machine machine) {
        add(machine, "kept");

        machine.failNextSync();

        assertThatThrownBy(() -> add(machine, "in doubt"))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining("unknown");
        machine.recover();
        assertThat(notes(machine)).contains("kept");
    }

    @Test
    void aFullDiskStopsCommitsUntilRecovery(Machine machine) {
        add(machine, "kept");

        machine.fillDisk();

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100_000; i++) {
                        add(machine, "x".repeat(1000));
                    }
                })
                .hasStackTraceContaining("No space left on device");
        machine.recover();
        add(machine, "later");
        assertThat(notes(machine)).contains("kept", "later");
    }

    @Test
    void aTempDirStaysReal(Path root, @TempDir Path real) {
        assertThat(real.getFileSystem()).isSameAs(FileSystems.getDefault()).isNotSameAs(root.getFileSystem());
    }

    @Nested
    class Inner {
        @Test
        void inheritsTheTemplate(Machine machine) {
            assertThat(notes(machine)).isEmpty();
        }
    }

    @Test
    void parallelTestsShareOneTemplateAndNothingElse() {
        Shared.SET_UPS.set(0);

        Launch launch = Launch.of(
                Shared.class,
                "junit.jupiter.execution.parallel.enabled=true",
                "junit.jupiter.execution.parallel.mode.default=concurrent",
                "junit.jupiter.execution.parallel.config.strategy=fixed",
                "junit.jupiter.execution.parallel.config.fixed.parallelism=4");

        assertThat(launch.passed()).contains("repetition 8 of 8", "cut after the end", "cut 1 of 2: create /file");
        assertThat(Shared.SET_UPS).hasValue(1);
    }

    @Disabled("a sample")
    @Simulated
    static class Shared {
        static final AtomicInteger SET_UPS = new AtomicInteger();

        @Template
        static void fill(Database database) {
            SET_UPS.incrementAndGet();
            database.connect().execute("create table notes (note text); insert into notes values ('template')");
        }

        @RepeatedTest(8)
        void alone(Machine machine) {
            add(machine, "mine");
            machine.cutPower();
            machine.recover();
            assertThat(notes(machine)).containsExactly("template", "mine");
        }

        @CrashTest(check = "untouched")
        void beside(Path root) throws IOException {
            Files.writeString(root.resolve("file"), "data");
        }

        void untouched(Machine machine) {
            assertThat(notes(machine)).containsExactly("template");
        }
    }

    @Test
    void aFailureCarriesItsCauseAndItsSeed() {
        Throwable failure =
                Launch.method(Failing.class, "losesAFile", "miniwal.seed=7").failure();

        assertThat(failure.getSuppressed()[0])
                .hasMessageContainingAll(
                        "create /file",
                        "losesAFile (MachineTest.java:",
                        "It needed a sync of /,",
                        "mvn test -Dtest='MachineTest$Failing#losesAFile' -Dminiwal.seed=7");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(Launch.method(Failing.class, "neverSyncs").failure()).hasMessageContaining("the next sync");
        assertThat(Launch.method(Failing.class, "badSetting").failure())
                .hasMessageContaining("must be name=value, not \"fsync\"");
        assertThat(Launch.method(Failing.class, "neverSyncs", "miniwal.seed=x").failure())
                .hasMessage("miniwal.seed must be a whole number, not \"x\"");
    }

    @Disabled("fails on purpose")
    @Simulated
    static class Failing {
        @Test
        void losesAFile(Machine machine, Path root) throws IOException {
            Path file = Files.createFile(root.resolve("file"));
            machine.cutPower(Survival.NOTHING);
            machine.recover();
            assertThat(file).exists();
        }

        @Test
        void neverSyncs(Machine machine) {
            machine.failNextSync();
        }

        @Test
        @Simulated(settings = "fsync")
        void badSetting(Machine machine) {
            machine.database();
        }
    }

    static void add(Machine machine, String note) {
        try (var connection = machine.database().connect()) {
            connection.execute("insert into notes values ($1)", note);
        }
    }

    static List<String> notes(Machine machine) {
        return machine.database().connect().query("select note from notes").stream()
                .map(row -> row.getString(0))
                .toList();
    }
}
