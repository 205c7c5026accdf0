package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL's own replication clients, unchanged, and a standby that is a second {@code miniwal serve}. */
@Timeout(300)
class ReplicationTest {
    private static final String PASSWORD = "s3cret 'word'";
    private static final String BALANCED =
            "select (select sum(abalance) from pgbench_accounts) = (select sum(delta) from pgbench_history)";
    private static final long BETWEEN_KILLS = 150L * Miniwal.EFFORT;

    @TempDir
    Path home;

    private final List<AutoCloseable> started = new ArrayList<>();

    @AfterEach
    void endAll() throws Exception {
        for (AutoCloseable each : started) {
            each.close();
        }
    }

    private Served serve(String directory, Object port, String... settings) throws IOException {
        Program command = Miniwal.jar(
                "serve", "-D", home.resolve(directory), "-p", port, "--set", "wal_retrieve_retry_interval=100ms");
        for (String setting : settings) {
            command = command.with("--set", setting);
        }
        Served served = new Served(command);
        started.add(served);
        return served;
    }

    private Process background(Program program) {
        Process process = program.start();
        started.add(process::destroyForcibly);
        return process;
    }

    private static void await(Served server, String condition) {
        while (!server.query("select " + condition).equals("t")) {
            Thread.onSpinWait();
        }
    }

    private void backUp(Served primary, String directory, Object... options) {
        Program.Outcome backup = primary.client(18, "pg_basebackup")
                .with("-D", home.resolve(directory), "-R")
                .with(options)
                .run();
        assertThat(backup.err()).isEmpty();
        backup.success();
    }

    @Test
    void aSynchronousStandbyHasEveryAcknowledgedTransactionThroughKillsOfEitherSide() throws IOException {
        Miniwal.init(home.resolve("primary"));
        Served primary = serve("primary", 0);
        primary.client(18, "pgbench").with("-i").run().success();
        backUp(primary, "standby", "-X", "stream", "-C", "-S", "east");
        Postgres.release(18)
                .program("pg_verifybackup")
                .with("--no-parse-wal", "--format=plain", home.resolve("standby"))
                .run()
                .success();
        Served standby = serve("standby", 0);
        primary.query("alter system set synchronous_standby_names = '*'");
        primary.query("select pg_reload_conf()");

        Process load = load(primary);
        awaitMore(primary);
        standby.close();
        standby = serve("standby", 0);
        awaitMore(primary);
        assertThat(standby.query(BALANCED)).isEqualTo("t");
        primary.close();
        long acknowledged = acknowledged(load);

        primary = serve("primary", primary.port());
        load = load(primary);
        awaitMore(primary);
        assertThat(primary.query("select sync_state from pg_stat_replication")).isEqualTo("sync");
        primary.close();
        acknowledged += acknowledged(load);

        standby.query("select pg_promote()");
        assertThat(standby.query(BALANCED)).isEqualTo("t");
        // At each kill, each client may have had one commit that was not yet acknowledged.
        assertThat(history(standby)).isBetween(acknowledged, acknowledged + 8);
    }

    private Process load(Served primary) {
        return background(primary.client(18, "pgbench").with("-n", "-M", "prepared", "-c", 4, "-T", 600));
    }

    private static long history(Served server) {
        return Long.parseLong(server.query("select count(*) from pgbench_history"));
    }

    private static void awaitMore(Served primary) {
        await(primary, "count(*) >= " + (history(primary) + BETWEEN_KILLS) + " from pgbench_history");
    }

    private static long acknowledged(Process pgbench) {
        Matcher processed = Pattern.compile("actually processed: (\\d+)")
                .matcher(Program.drain(pgbench.getInputStream()).join());
        assertThat(processed.find()).isTrue();
        return Long.parseLong(processed.group(1));
    }

    @Test
    void pgReceivewalWritesOurSegmentsByteForByteAcrossATimelineSwitch() throws IOException {
        Miniwal.init(home.resolve("primary"));
        Served primary = serve("primary", 0, "wal_keep_size=64MB");
        primary.query("create table seen (n int, filler text)");
        backUp(primary, "standby", "-X", "fetch");
        Served standby = serve("standby", 0, "wal_keep_size=64MB");
        Path received = Files.createDirectory(home.resolve("received"));
        Supplier<Program> receiver = () -> standby.client(18, "pg_receivewal").with("-S", "copier");
        receiver.get().with("--create-slot").run().success();
        receiver.get().with("--create-slot", "--if-not-exists").run().success();
        background(receiver.get().with("-D", received, "--synchronous", "--no-loop"));
        await(standby, "count(*) = 1 from pg_stat_replication where state = 'streaming'");
        String fill = "insert into seen select generate_series(1, 3000), repeat('x', 500)";

        primary.query(fill);
        primary.signal("TERM");
        primary.outcome().success();
        standby.query("select pg_promote()");
        standby.query("alter system set synchronous_standby_names = 'pg_receivewal'");
        standby.query("select pg_reload_conf()");
        standby.query(fill);
        standby.query("select pg_switch_wal()");
        standby.query("insert into seen values (0)");

        List<String> names = List.of(received.toFile().list());
        List<String> whole =
                names.stream().filter(name -> !name.endsWith(".partial")).toList();
        assertThat(whole)
                .contains("00000002.history")
                .anyMatch(name -> name.matches("00000001\\w{16}"))
                .anyMatch(name -> name.matches("00000002\\w{16}"));
        assertThat(whole)
                .allSatisfy(name -> assertThat(received.resolve(name))
                        .hasSameBinaryContentAs(
                                home.resolve(name.startsWith("00000001") ? "primary/pg_wal" : "standby/pg_wal")
                                        .resolve(name)));
        assertThat(standby.query("select count(*) from seen")).isEqualTo("6001");
        await(standby, "restart_lsn = pg_current_wal_flush_lsn() from pg_replication_slots");
    }

    @Test
    void replicationLoginsObeyThePassword() throws IOException {
        Served primary =
                new Served(Served.command(Miniwal.init(home.resolve("primary"))).env("MINIWAL_PASSWORD", PASSWORD));
        started.add(primary);
        Program backup = primary.client(18, "pg_basebackup").with("-D", home.resolve("standby"), "-R", "-w");

        assertThat(backup.env("PGPASSWORD", "wrong").run().err()).contains("password authentication failed");
        backup.env("PGPASSWORD", PASSWORD).run().success();
        primary.client(18, "psql")
                .env("PGPASSWORD", PASSWORD)
                .with("-c", "create table seen (n int)", "-c", "select pg_create_restore_point('end')")
                .run()
                .success();

        await(serve("standby", 0), "count(*) = 1 from pg_stat_wal_receiver");
    }

    @Test
    void theManualsStoryRuns() throws IOException {
        String page = Files.readString(Miniwal.ROOT.resolve("docs/replication.md"));
        Function<String, String> block =
                language -> page.split("```" + language + "\n")[1].split("```")[0];
        String script = "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
                + block.apply("sh").replace("./miniwal", "\"$JAVA\" -jar \"$JAR\"");

        String printed = Program.of("bash", "-ec", script)
                .in(home)
                .env(
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .env("JAR", Miniwal.jarFile().toString())
                .env("PATH", Postgres.release(18).bin() + ":" + System.getenv("PATH"))
                .env("PGHOST", "127.0.0.1")
                .env("PGPORT", Integer.toString(Postgres.freePort()))
                .env("STANDBY", Integer.toString(Postgres.freePort()))
                .run()
                .success();

        assertThat(printed).endsWith(block.apply("text"));
    }
}
