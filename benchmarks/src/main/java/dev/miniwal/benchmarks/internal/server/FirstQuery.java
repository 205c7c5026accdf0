package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** From an empty directory to the first answer of a new process, and what that process then uses while idle. */
public record FirstQuery(Product product) implements ServerTrial {
    public static final String MILLIS = "millis";
    public static final String IDLE_PERCENT = "idle";

    /** Long enough for the JVM's slowest chore to come round. */
    private static final int IDLE_SECONDS = 11;

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        try (ScratchDirectory home = ScratchDirectory.create()) {
            Stopwatch starting = Stopwatch.start();
            try (RunningServer server = RunningServer.start(product, home.path())) {
                server.query("select 1");
                double millis = starting.millis();
                return Map.of(MILLIS, millis, IDLE_PERCENT, idlePercent(server));
            }
        }
    }

    private static double idlePercent(RunningServer server) throws IOException, InterruptedException {
        // The session ends, and the JVM finishes compiling.
        TimeUnit.SECONDS.sleep(1);
        long before = server.processorNanos();
        TimeUnit.SECONDS.sleep(IDLE_SECONDS);
        return 100.0 * (server.processorNanos() - before) / TimeUnit.SECONDS.toNanos(IDLE_SECONDS);
    }
}
