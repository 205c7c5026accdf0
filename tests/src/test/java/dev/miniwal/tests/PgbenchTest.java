package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real pgbench, unchanged, against {@code miniwal serve}. */
@Timeout(900)
class PgbenchTest {
    private static final int CLIENTS = 64;
    private static final int TRANSACTIONS = 3 * Miniwal.EFFORT;
    private static final long BEFORE_THE_KILL = 300L * Miniwal.EFFORT;

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(ints = {15, 18})
    void everyBuiltInScriptRunsInEveryMode(int release) throws IOException {
        try (Served server = serve()) {
            server.client(release, "pgbench").with("-i", "-s", 10).run().success();
            assertThat(server.query("select count(*) from pgbench_accounts")).isEqualTo("1000000");

            // Only TPC-B keeps the branches in step with the accounts, so it goes first.
            runInEveryMode(server, release, "tpcb-like");
            assertThat(historyIfBalanced(server)).isEqualTo(3 * CLIENTS * TRANSACTIONS);
            runInEveryMode(server, release, "simple-update");
            runInEveryMode(server, release, "select-only");
            assertThat(server.query("select sum(abalance) from pgbench_accounts"))
                    .isEqualTo(server.query("select sum(delta) from pgbench_history"));

            server.client(release, "psql")
                    .with("-c", "checkpoint", "-c", "select pg_switch_wal()")
                    .run()
                    .success();
            Path script = Files.writeString(
                    home.resolve("message.sql"), "SELECT pg_logical_emit_message(true, 'test', repeat('0', 8192));");
            run(server.client(release, "pgbench").with("-n", "-M", "prepared", "-j", CLIENTS, "-f", script));
        }
    }

    @Test
    void sigkillLosesNoAcknowledgedTransaction() throws IOException {
        long acknowledged;
        try (Served server = serve()) {
            server.client(18, "pgbench").with("-i").run().success();
            Process pgbench = server.client(18, "pgbench")
                    .with("-M", "prepared", "-c", 16, "-T", 600)
                    .start();
            CompletableFuture<String> report = Program.drain(pgbench.getInputStream());
            CompletableFuture<String> complaints = Program.drain(pgbench.getErrorStream());
            while (pgbench.isAlive()
                    && Long.parseLong(server.query("select count(*) from pgbench_history")) < BEFORE_THE_KILL) {
                Thread.onSpinWait();
            }
            server.signal("KILL");

            Matcher processed = Pattern.compile("actually processed: (\\d+)").matcher(report.join());
            assertThat(processed.find()).as(complaints.join()).isTrue();
            acknowledged = Long.parseLong(processed.group(1));
        }
        try (Served recovered = serve()) {
            // Each client may have had one commit that was durable but not yet acknowledged.
            assertThat(historyIfBalanced(recovered))
                    .isBetween(acknowledged, acknowledged + 16)
                    .isGreaterThanOrEqualTo(BEFORE_THE_KILL);
        }
    }

    private Served serve() throws IOException {
        return new Served(Served.command(home.resolve("data")));
    }

    private static void runInEveryMode(Served server, int release, String script) {
        for (String mode : List.of("simple", "extended", "prepared")) {
            // Without -n it would empty the history, which the balances are checked against.
            run(server.client(release, "pgbench").with("-n", "-b", script, "-M", mode, "-j", 2));
        }
    }

    private static void run(Program pgbench) {
        Program.Outcome outcome =
                pgbench.with("-c", CLIENTS, "-t", TRANSACTIONS).run();
        int all = CLIENTS * TRANSACTIONS;
        assertThat(outcome.success()).contains("actually processed: " + all + "/" + all, "failed transactions: 0 ");
        assertThat(outcome.err()).isEmpty();
    }

    /** Checks that the four sums of TPC-B agree, and returns the number of transactions. */
    private static long historyIfBalanced(Served server) {
        List<String> lines = server.query("""
                select count(*) from pgbench_history;
                select sum(delta) from pgbench_history;
                select sum(abalance) from pgbench_accounts;
                select sum(tbalance) from pgbench_tellers;
                select sum(bbalance) from pgbench_branches""").lines().toList();
        assertThat(lines.subList(1, 5)).containsOnly(lines.get(1));
        return Long.parseLong(lines.get(0));
    }
}
