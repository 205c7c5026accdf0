package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.ScratchDirectory;
import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The whole life of a JVM that runs the tests of {@code benchmarks/suite}, on each database in turn. */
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
                    millis("-Dspring.datasource.url=jdbc:h2:mem:suite"),
                    MINIWAL_MILLIS,
                    millis(),
                    POSTGRES_MILLIS,
                    millis("-Dspring.datasource.url=" + server.jdbcUrl()));
        }
    }

    private static double millis(String... options) throws IOException, InterruptedException {
        Path built = Path.of(System.getProperty("miniwal.root", "."), "benchmarks/suite/target/launcher");
        String classPath = built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("classpath"));
        List<String> java = Programs.command(List.of(Programs.JAVA), (Object[]) options);
        Stopwatch life = Stopwatch.start();
        String output = Programs.run(Programs.command(java, "-cp", classPath, "dev.miniwal.suite.Suite"));
        double millis = life.millis();
        if (!output.contains("\n" + TESTS + " tests passed")) {
            throw new IOException("the suite did not pass:\n" + output);
        }
        return millis;
    }
}
