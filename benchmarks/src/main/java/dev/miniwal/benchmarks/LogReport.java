package dev.miniwal.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/** Runs {@link LogBenchmark} in alternating rounds, so that a drifting disk treats all alike, and prints a table. */
public final class LogReport {
    private static final int DEFAULT_ROUNDS = 5;
    private static final String BASELINE = "bareWriteAndSync";

    private record Samples(ListStatistics rate, ListStatistics allocation) {}

    private LogReport() {}

    /** The one optional argument is the number of rounds. */
    public static void main(String[] arguments) throws RunnerException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : DEFAULT_ROUNDS;
        Options options = new OptionsBuilder()
                .include(LogBenchmark.class.getName())
                .addProfiler(GCProfiler.class)
                .forks(1)
                .warmupIterations(1)
                .warmupTime(TimeValue.seconds(2))
                .measurementIterations(1)
                .measurementTime(TimeValue.seconds(3))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        Map<String, Samples> byBenchmark = new TreeMap<>();
        for (int round = 1; round <= rounds; round++) {
            System.err.println("round " + round + " of " + rounds);
            for (RunResult result : new Runner(options).run()) {
                Samples samples = byBenchmark.computeIfAbsent(
                        result.getPrimaryResult().getLabel(),
                        name -> new Samples(new ListStatistics(), new ListStatistics()));
                samples.rate().addValue(result.getPrimaryResult().getScore());
                samples.allocation()
                        .addValue(requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                                .getScore());
            }
        }
        print(byBenchmark);
    }

    private static void print(Map<String, Samples> byBenchmark) {
        double bareRate = median(requireNonNull(byBenchmark.get(BASELINE)).rate());
        System.out.println("| Benchmark | Median per second | Range | Times bare | Bytes allocated each |");
        System.out.println("|---|--:|--:|--:|--:|");
        byBenchmark.forEach((name, samples) -> System.out.printf(
                Locale.ROOT,
                "| `%s` | %,.0f | %,.0f to %,.0f | %.2f | %.1f |%n",
                name,
                median(samples.rate()),
                samples.rate().getMin(),
                samples.rate().getMax(),
                median(samples.rate()) / bareRate,
                median(samples.allocation())));
    }

    private static double median(ListStatistics samples) {
        return samples.getPercentile(50);
    }
}
