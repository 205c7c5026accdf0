package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import dev.miniwal.benchmarks.internal.trial.Trial;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The whole life of a JVM, with no flag, that connects to a URL and asks one query. */
public record NewJvm(String url) implements Trial {
    public static final String MILLIS = "millis";

    public static void main(String[] arguments) throws SQLException {
        try (java.sql.Connection connection = DriverManager.getConnection(arguments[0]);
                java.sql.Statement sql = connection.createStatement()) {
            sql.execute("select 1");
        }
    }

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {

        Stopwatch life = Stopwatch.start();
        Programs.run(Programs.command(
                List.of(Programs.JAVA), "-cp", System.getProperty("java.class.path"), NewJvm.class.getName(), url));
        return Map.of(MILLIS, life.millis());
    }
}
