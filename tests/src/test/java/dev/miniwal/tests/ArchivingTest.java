package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ArchivingTest {
    @TempDir
    Path home;

    private static String block(String language) throws IOException {
        return Files.readString(Miniwal.ROOT.resolve("docs/archiving.md"))
                .split("```" + language + "\n")[1]
                .split("```")[0];
    }

    @Test
    void theManualsStoryRunsAndPgWaldumpReadsEachTimeline() throws IOException {
        Postgres postgres = Postgres.release(18);
        String script = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
                + block("sh").replace("./miniwal", "\"$JAVA\" -jar \"$JAR\"");

        String printed = Program.of("bash", "-ec", script)
                .in(home)
                .env(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .env("JAR", Miniwal.jarFile().toString())
                .env("PATH", postgres.bin() + ":" + System.getenv("PATH"))
                .env("PGHOST", "127.0.0.1")
                .env("PGPORT", String.valueOf(Postgres.freePort()))
                .run()
                .success();

        assertThat(printed).endsWith(block("text"));
        Path archive = home.resolve("archive");
        assertThat(archive.resolve("00000003.history"))
                .content()
                .matches("1\t\\S+\tat restore point \"before the mistake\"\n\n2\t.*\n");
        for (String timeline : List.of("00000001", "00000002", "00000003")) {
            List<String> segments = Arrays.stream(archive.toFile().list())
                    .filter(name -> name.matches(timeline + "\\p{XDigit}{16}"))
                    .sorted()
                    .toList();
            Object[] lastThree = {
                "-p", archive, segments.get(Math.max(0, segments.size() - 3)), segments.get(segments.size() - 1)
            };
            String theirs = postgres.program("pg_waldump").with(lastThree).run().success();
            Dumps.assertAgree(
                    Miniwal.run(Stream.concat(Stream.of("dump"), Stream.of(lastThree))
                                    .toArray())
                            .success(),
                    theirs);
            assertThat(theirs)
                    .contains(
                            timeline.endsWith("1")
                                    ? "RESTORE_POINT before the mistake"
                                    : "; tli " + Integer.parseInt(timeline));
        }
    }

    @Test
    void aStandbyThatIsNotHotAnswersTheRecoveryFunctionsAndItsTablesOnlyOncePromoted() throws IOException {
        Path primary = Miniwal.init(home.resolve("primary"));
        Files.writeString(primary.resolve("miniwal.conf"), "archive_mode on\narchive_directory '../archive'");
        Miniwal.sql(primary, "create table t (n int)");
        Files.createFile(Directories.copy(primary, home.resolve("standby")).resolve("standby.signal"));
        Miniwal.sql(primary, "insert into t values (7)");

        try (Database standby = Database.builder(home.resolve("standby"))
                        .set("hot_standby", "off")
                        .open();
                Connection connection = standby.connect()) {
            assertThat(connection
                            .query(
                                    "select pg_is_in_recovery() and count(*) > 0 as ok from pg_get_wal_records_info('0/200000', pg_last_wal_replay_lsn())")
                            .get(0)
                            .get("ok", Boolean.class))
                    .isTrue();
            for (String refused : List.of(
                    "select * from t",
                    "insert into t values (1)",
                    "create table u (n int)",
                    "select pg_wal_preallocate()",
                    "select pg_switch_wal()")) {
                assertThatThrownBy(() -> connection.execute(refused))
                        .isInstanceOfSatisfying(
                                SqlException.class,
                                error -> assertThat(error.sqlState()).isEqualTo("55000"))
                        .hasMessage("recovery is in progress");
            }
            assertThat(Miniwal.run("controldata", "-D", home.resolve("standby")).success())
                    .contains("in archive recovery");

            connection.execute("select pg_promote()");
            assertThat(connection.query("select n from t").get(0).get("n", Integer.class))
                    .isEqualTo(7);
        }
    }

    @Test
    void slotsAnswerInSqlWithPostgresErrorCodes() {
        Path data = Miniwal.init(home.resolve("data"));

        assertThat(Miniwal.sql(
                        data,
                        "select * from pg_create_physical_replication_slot('feed', true)",
                        "select * from pg_replication_slot_advance('feed', '0/1000A0')",
                        "select * from pg_replication_slots",
                        "select pg_drop_replication_slot('feed')",
                        "select count(*) from pg_replication_slots"))
                .isEqualToIgnoringWhitespace("feed|0/100028 feed|0/1000A0 feed|physical|f|0/1000A0|reserved| 0");
        try (Database database = Database.open(data);
                Connection connection = database.connect()) {
            Map.of(
                            "select * from pg_create_physical_replication_slot('../up')",
                            "42602",
                            "select pg_drop_replication_slot('feed')",
                            "42704",
                            "select pg_promote()",
                            "55000")
                    .forEach((sql, state) -> assertThatThrownBy(() -> connection.execute(sql))
                            .isInstanceOfSatisfying(
                                    SqlException.class,
                                    error -> assertThat(error.sqlState()).isEqualTo(state)));
        }
    }

    @Test
    void dumpFollowsASlotUntilItIsLost() throws IOException {
        Path data = Miniwal.init(home.resolve("data"));
        try (Database database = Database.builder(data)
                        .set("max_slot_wal_keep_size", "1MB")
                        .open();
                Connection connection = database.connect()) {
            database.engine().slots().create("feed", true);
            Process dump = Miniwal.jar("dump", "-p", data, "--follow", "--slot", "feed", "-r", "LogicalMessage")
                    .start();
            try (BufferedReader lines = dump.inputReader()) {
                for (String prefix : List.of("first", "second", "third")) {
                    connection.execute("select pg_logical_emit_message(true, $1, 'x')", prefix);
                    assertThat(lines.readLine()).contains("prefix \"" + prefix + "\"");
                    connection.execute("select pg_switch_wal()");
                }
                connection.execute("checkpoint");

                assertThat(Program.drain(dump.getErrorStream()).join()).contains("replication slot \"feed\" is lost");
                assertThat(dump.onExit().join().exitValue()).isOne();
            } finally {
                dump.destroyForcibly();
            }
        }
    }
}
