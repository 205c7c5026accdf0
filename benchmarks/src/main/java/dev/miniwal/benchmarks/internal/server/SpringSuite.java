package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import java.io.IOException;
import java.util.Map;

/** The whole life of a JVM that runs the repository tests of {@code benchmarks/suite}, on each database in turn. */
public record SpringSuite(Product postgres) implements ServerTrial {
    public static final String MINIWAL_MILLIS = "miniwal";
    public static final String H2_MILLIS = "h2";
    public static final String POSTGRES_MILLIS = "postgres";
    public static final int TESTS = 200;

    /** PostgreSQL is running already, and its start is not counted. */
    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        try (ScratchDirectory home = ScratchDirectory.create();
                RunningServer server = RunningServer.start(postgres, home.path())) {
            return Map.of(
                    H2_MILLIS,
                    millisAt("jdbc:h2:mem:suite"),
                    MINIWAL_MILLIS,
                    millis(SuiteJvm.run("RepositoryTests$OnMiniwal")),
                    POSTGRES_MILLIS,
                    millisAt(server.jdbcUrl()));
        }
    }

    private static double millisAt(String url) throws IOException, InterruptedException {
        return millis(SuiteJvm.run("RepositoryTests", "-Dspring.datasource.url=" + url));
    }

    private static double millis(SuiteJvm run) throws IOException {
        if (run.output().lines().noneMatch((TESTS + " tests passed")::equals)) {
            throw new IOException("the suite did not run all its tests:\n" + run.output());
        }
        return run.millis();
    }
}
