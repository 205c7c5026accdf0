package dev.miniwal.cli.internal.crash;

import dev.miniwal.cli.internal.OutputFile;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.recorder.spi.Plan;
import dev.miniwal.testkit.spi.explore.Explorer;
import dev.miniwal.testkit.spi.explore.Finding;
import dev.miniwal.testkit.spi.stage.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "crashtest",
        header = "Explore crashes, and explain any that breaks the durability contract.",
        description =
                "Makes up workloads and faults on a simulated disk. If the contract breaks, it exits with 1,"
                        + " says why, and writes the few steps that show it as a scenario file. With --recording, it cuts the power in a recorded program and runs your check on what is left.",
        sortOptions = false)
public final class CrashTestCommand extends Subcommand {
    private static final int DEFAULT_SECONDS = 10;
    private static final Duration PROGRESS_PAUSE = Duration.ofSeconds(2);

    /** A run keeps a core busy for only part of the time, since its threads take turns. */
    private static final int RUNS_AT_ONCE = 2 * Runtime.getRuntime().availableProcessors();

    @Option(names = "--seed", paramLabel = "N", description = "Repeat an exploration. The default is a fresh seed.")
    long seed = new Random().nextInt(1_000_000);

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "Stop after so long: " + DEFAULT_SECONDS + ", unless --states is given.")
    @Nullable
    Long seconds;

    @Option(names = "--states", paramLabel = "N", description = "Stop after at least so many crash states.")
    @Nullable
    Long states;

    @Option(
            names = "--out",
            paramLabel = "PATH",
            description =
                    "Where to write a finding. The default is crash-SEED.scenario. For a recording it is a directory, and has no default.")
    @Nullable
    Path file;

    @Mixin
    SetOption set = new SetOption();

    @ArgGroup(exclusive = false, heading = "%nFor a recording:%n")
    @Nullable
    RecordingOptions recording;

    private final long startNanos = System.nanoTime();
    private Duration reported = Duration.ZERO;

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkOptions();
        return recording == null ? explore() : test(recording);
    }

    private int test(RecordingOptions options) throws IOException, InterruptedException {
        if (!set.values().isEmpty()) {
            throw wrongUsage("--set is for the explorer; a recording's program has already run");
        }
        Plan plan;
        try {
            plan = options.plan(
                    seed, Objects.requireNonNullElse(states, Long.MAX_VALUE), Duration.ofSeconds(timeLimit()));
        } catch (IllegalArgumentException e) {
            throw wrongUsage(String.valueOf(e.getMessage()));
        }
        return new RecordingRun(options, plan, file, out(), line -> showProgress(() -> line)).run() ? DONE : FAILED;
    }

    private int explore() throws IOException {
        OutputFile scenario = new OutputFile(file, "a finding");
        Simulation.silenceTheEngine();
        out().println("Exploring from seed " + seed + ".");
        out().flush();
        Explorer explorer = new Explorer(seed, Simulation.settings(set), RUNS_AT_ONCE);
        Explorer.Totals totals = explorer.explore(this::goOn);
        Optional<Finding> finding = totals.finding();
        if (finding.isPresent()
                && !finding.get().hasLedger()
                && finding.get().failure().kind() == Failure.Kind.MISTAKE) {
            throw new Refusal(String.join("\n", finding.get().failure().lines()).replaceFirst("^ERROR: ", ""));
        }
        err().println(rate(totals));
        out().println("Checked " + count(totals.states(), "crash state") + " in " + count(totals.runs(), "run")
                + ". On the way:");
        totals.reached().forEach((what, times) -> out().printf(Locale.ROOT, "%9d  %s%n", times, what));
        if (finding.isEmpty()) {
            out().println("The contract held.");
            return DONE;
        }
        out().flush();
        report(explorer.shrink(finding.get(), best -> showProgress(() -> "shrinking: " + length(best))), scenario);
        return FAILED;
    }

    private void checkOptions() {
        if (Stream.of(seconds, states).anyMatch(limit -> limit != null && limit < 1)) {
            throw wrongUsage("--seconds and --states must be at least 1");
        }
    }

    private boolean goOn(Explorer.Totals totals) {
        showProgress(() -> rate(totals));
        return elapsed().toSeconds() < timeLimit() && (states == null || totals.states() < states);
    }

    private long timeLimit() {
        return Objects.requireNonNullElse(seconds, states == null ? DEFAULT_SECONDS : Long.MAX_VALUE);
    }

    private void report(Finding shrunk, OutputFile scenario) throws IOException {
        out().println("\nThe contract broke. Shrunk to " + length(shrunk) + ":\n");
        shrunk.steps().forEach(step -> out().print(step.toString().indent(4)));
        out().println();
        shrunk.explain().forEach(out()::println);
        Path written = scenario.orUnused("crash-" + seed, ".scenario");
        Files.writeString(written, shrunk.toScenario("Found by the crash explorer, from seed " + seed + "."));
        out().println("\nTo see it again: miniwal run " + written);
    }

    private static String length(Finding finding) {
        return count(finding.steps().size(), "step");
    }

    private void showProgress(Supplier<String> line) {
        if (elapsed().minus(reported).compareTo(PROGRESS_PAUSE) >= 0) {
            reported = elapsed();
            err().println(line.get());
        }
    }

    private String rate(Explorer.Totals totals) {
        long millis = Math.max(1, elapsed().toMillis());
        return count(totals.states(), "crash state") + " in " + millis / 1000 + " s, " + totals.states() * 1000 / millis
                + " a second";
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
