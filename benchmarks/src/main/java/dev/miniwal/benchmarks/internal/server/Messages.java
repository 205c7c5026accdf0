package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Commits of an 8 kB message into a fresh directory with default settings, from 1 client and from 64.
 *
 * @param cold whether each of the two is the first ten seconds of a new server
 */
public record Messages(Product product, boolean cold) implements ServerTrial {
    public static final String ONE_RATE = "one";
    public static final String MANY_RATE = "many";
    public static final String MANY_P99_MILLIS = "p99";

    private static final int MANY = 64;
    private static final int MESSAGE_BYTES = 8192;
    private static final int COLD_SECONDS = 10;

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        List<Pgbench> runs = cold
                ? List.of(
                        onNewServer(length, 1).get(0), onNewServer(length, MANY).get(0))
                : onNewServer(length, 1, MANY);
        return Map.of(
                ONE_RATE,
                runs.get(0).rate(),
                MANY_RATE,
                runs.get(1).rate(),
                MANY_P99_MILLIS,
                runs.get(1).p99Millis());
    }

    private List<Pgbench> onNewServer(Length length, int... clients) throws IOException, InterruptedException {
        try (ScratchDirectory home = ScratchDirectory.create();
                RunningServer server = RunningServer.start(product, home.path())) {
            if (!cold) {
                // Tiny messages run the same code, and leave the directory with no old segments to recycle.
                Pgbench.run(server, script(home.path(), 1), 4, length.warmUpSeconds());
            }
            List<Pgbench> runs = new ArrayList<>();
            for (int count : clients) {
                runs.add(Pgbench.run(
                        server, script(home.path(), MESSAGE_BYTES), count, cold ? COLD_SECONDS : length.seconds()));
            }
            return runs;
        }
    }

    private static String script(Path home, int bytes) throws IOException {
        String sql = "select pg_logical_emit_message(true, 'bench', repeat('x', " + bytes + "));";
        return "--file=" + Files.writeString(home.resolve("message.sql"), sql);
    }
}
