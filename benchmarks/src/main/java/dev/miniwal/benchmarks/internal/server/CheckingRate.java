package dev.miniwal.benchmarks.internal.server;

import dev.miniwal.benchmarks.internal.trial.Length;
import dev.miniwal.benchmarks.internal.trial.Stopwatch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Crash states a second over the whole life of a new JVM, in the explorer and in a {@code @CrashTest}. */
public record CheckingRate(Miniwal miniwal) implements ServerTrial {
    public static final String EXPLORER_RATE = "explorer";
    public static final String TEST_RATE = "test";

    private static final int EXPLORED = 2000;
    private static final Pattern STATES = Pattern.compile("(\\d+) (?:crash )?states");

    @Override
    public Map<String, Double> run(Length length) throws IOException, InterruptedException {
        Stopwatch exploring = Stopwatch.start();
        String explored = Programs.run(
                Programs.command(List.of(), miniwal.launcher(), "crashtest", "--seed", 1, "--states", EXPLORED));
        double explorerRate = rate(explored.substring(explored.indexOf("Checked")), exploring.millis());
        SuiteJvm test = SuiteJvm.run("NoteTests");
        return Map.of(EXPLORER_RATE, explorerRate, TEST_RATE, rate(test.output(), test.millis()));
    }

    private static double rate(String report, double millis) throws IOException {
        Matcher states = STATES.matcher(report);
        if (!states.find()) {
            throw new IOException("no count of states was reported:\n" + report);
        }
        return Integer.parseInt(states.group(1)) * 1e3 / millis;
    }
}
