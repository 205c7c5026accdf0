package dev.miniwal.benchmarks.internal.server;

import static java.util.Objects.requireNonNull;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@link Bank}'s transactions with a synchronous standby on the same disk, and how long that then takes to replay the rest. */
public final class Replicated implements ServerTrial {
    public static final String ONE_RATE = "one";
    public static final String EIGHT_RATE = "eight";
    public static final String LAG_MILLIS = "lag";

    private static final int WARM_UP_SECONDS = 20;

    private final Product product;
    private final Deque<Closeable> held = new ArrayDeque<>();
    private @Nullable RunningServer primary;

    public Replicated(Product product) {
        this.product = product;
    }

    private Path newHome() throws IOException {
        ScratchDirectory home = ScratchDirectory.create();
        held.push(home::close);
        return home.path();
    }

    private RunningServer start(Path home) throws IOException, InterruptedException {
        RunningServer server = Bank.start(product, home);
        held.push(server::close);
        return server;
    }

    @Override
    public void prepare(Length length) throws IOException, InterruptedException {
        RunningServer server = start(newHome());
        primary = server;
        Bank.loadAndWork(server, Bank.CLIENTS);
        Path standby = newHome();
        server.backUpTo(standby);
        start(standby);
        server.query("alter system set synchronous_standby_names = '*'");
        server.query("select pg_reload_conf()");
        Pgbench.run(server, Bank.SCRIPT, Bank.CLIENTS, WARM_UP_SECONDS);
    }

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        RunningServer server = requireNonNull(primary);
        double one = Pgbench.run(server, Bank.SCRIPT, 1, length.seconds()).rate();
        double eight =
                Pgbench.run(server, Bank.SCRIPT, Bank.CLIENTS, length.seconds()).rate();
        Stopwatch lag = Stopwatch.start();
        server.client(
                "psql",
                "-Xqc",
                "set synchronous_commit = remote_apply; update pgbench_branches set bbalance = bbalance where bid = 1");
        double lagMillis = lag.millis();
        if (!server.query("select sync_state from pg_stat_replication").equals("sync")) {
            throw new IOException("the standby is not synchronous");
        }
        return Map.of(ONE_RATE, one, EIGHT_RATE, eight, LAG_MILLIS, lagMillis);
    }

    @Override
    public void release() throws IOException {
        while (!held.isEmpty()) {
            held.pop().close();
        }
    }
}
