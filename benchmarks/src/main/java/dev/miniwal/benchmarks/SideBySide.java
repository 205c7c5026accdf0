package dev.miniwal.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.benchmarks.internal.server.Miniwal;
import dev.miniwal.benchmarks.internal.server.Postgres;
import dev.miniwal.benchmarks.internal.server.Programs;
import dev.miniwal.benchmarks.internal.server.ServerTrial;
import dev.miniwal.benchmarks.internal.table.Line;
import dev.miniwal.benchmarks.internal.table.Lines;
import dev.miniwal.benchmarks.internal.table.Rounds;
import dev.miniwal.benchmarks.internal.table.Samples;
import dev.miniwal.benchmarks.internal.table.Table;
import dev.miniwal.benchmarks.internal.trial.Length;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Measures miniwal beside its peers in alternating rounds, and prints the tables of {@code docs/performance.md}. */
@Command(
        name = "benchmarks/run",
        description = "Measures miniwal beside its peers, and prints medians with their ranges as Markdown.",
        sortOptions = false)
public final class SideBySide implements Callable<Integer> {
    private static final int POSTGRES_RELEASE = 18;

    @Parameters(paramLabel = "ROW", description = "The rows to measure, all by default. See docs/performance.md.")
    List<String> rows = new ArrayList<>();

    @Option(names = "--rounds", paramLabel = "N", description = "Runs of each trial, ${DEFAULT-VALUE} by default.")
    int rounds = 5;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "Length of a measurement, ${DEFAULT-VALUE} by default.")
    int seconds = 2;

    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "Seconds for the JVM to compile new code, ${DEFAULT-VALUE} by default.")
    int warmUpSeconds = 5;

    @Option(
            names = "--postgres",
            paramLabel = "DIR",
            description = "The bin folder of PostgreSQL 18. By default MINIWAL_PG18_BIN, that of .ci/run, or Debian's.")
    Path postgresBin = Optional.ofNullable(System.getenv("MINIWAL_PG18_BIN"))
            .map(Path::of)
            .or(() -> Stream.of("/var/cache", System.getProperty("user.home") + "/.cache")
                    .map(cache -> Path.of(cache, "miniwal/postgresql-18/bin"))
                    .filter(Files::exists)
                    .findFirst())
            .orElse(Path.of("/usr/lib/postgresql/18/bin"));

    @Option(names = "--launcher", paramLabel = "FILE", description = "The miniwal command to measure.")
    Path launcher = Path.of(System.getProperty("miniwal.root", "."), "miniwal");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final CommandLine commandLine = new CommandLine(this);

    private SideBySide() {}

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new SideBySide().commandLine.setOut(out).setErr(err).execute(arguments);
    }

    @Override
    public Integer call() throws InterruptedException {
        if (rounds < 1 || seconds < 1 || warmUpSeconds < 1) {
            throw new ParameterException(commandLine, "--rounds, --seconds and --warm-up must be at least 1");
        }
        Postgres postgres = new Postgres(postgresBin);
        Table table = select(Lines.all(new Miniwal(launcher, postgres), postgres));
        try {
            if (table.trials().stream().anyMatch(ServerTrial.class::isInstance)) {
                postgres.requireRelease(POSTGRES_RELEASE);
                // The launcher may have to build first, which must not be timed.
                Programs.run(List.of(launcher.toString(), "--version"));
            }
            Samples samples = new Rounds(rounds, new Length(warmUpSeconds, seconds), commandLine.getErr())
                    .measure(table.trials());
            commandLine.getOut().append(table.render(samples)).flush();
            return ExitCode.OK;
        } catch (IOException e) {
            commandLine.getErr().println("benchmarks: " + e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    private Table select(List<Line> all) {
        List<String> known = all.stream().map(Line::row).distinct().toList();
        for (String row : rows) {
            if (!known.contains(row)) {
                throw new ParameterException(
                        commandLine, "there is no row \"" + row + "\"; the rows are " + String.join(", ", known));
            }
        }
        return new Table(all.stream()
                .filter(line -> rows.isEmpty() || rows.contains(line.row()))
                .toList());
    }
}
