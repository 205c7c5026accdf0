package dev.miniwal.cli.internal.crash;

import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.testkit.internal.scenario.Report;
import dev.miniwal.testkit.internal.scenario.ScenarioException;
import dev.miniwal.testkit.internal.scenario.ScenarioFile;
import dev.miniwal.testkit.internal.scenario.Verdict;
import dev.miniwal.wal.DiskException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        header = "Run scenario files and check what they expect.",
        description = "Each runs on a simulated disk of its own, and can neither run a command nor touch a real file.",
        sortOptions = false)
public final class RunCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "A scenario file.")
    List<Path> files = List.of();

    @Option(
            names = {"-v", "--verbose"},
            description = "Print the prose, each step, and what it gave.")
    boolean verbose;

    @Option(names = "--rewrite", description = "Replace each expectation that fails with what the step gave.")
    boolean rewrite;

    @Mixin
    SetOption set = new SetOption();

    @Override
    public Integer call() {
        Simulation.silenceTheEngine();
        Map<String, String> settings = Simulation.settings(set);
        int failed = 0;
        for (Path file : files) {
            failed += passes(file, settings) ? 0 : 1;
            out().flush();
        }
        if (files.size() > 1) {
            out().println(count(files.size() - failed, "scenario") + " passed, " + failed + " failed");
        }
        return failed == 0 ? DONE : FAILED;
    }

    private boolean passes(Path file, Map<String, String> settings) {
        try {
            ScenarioFile scenario = rewrite ? rewritten(file, settings) : ScenarioFile.read(file);
            Report report = Report.of(scenario, settings, (verdict, stage) -> show(verdict));
            if (verbose && report.passed()) {
                showProse(scenario.closingProse());
            }
            out().println((report.passed() ? "ok      " : "FAILED  ") + file);
            report.problems().forEach(out()::println);
            return report.passed();
        } catch (ScenarioException mistake) {
            err().println(mistake.getMessage());
        } catch (IOException e) {
            err().println(new DiskException("use", file, e).getMessage());
        }
        return false;
    }

    private ScenarioFile rewritten(Path file, Map<String, String> settings) throws IOException {
        ScenarioFile old = ScenarioFile.read(file);
        List<String> lines = Report.rewrite(old, settings);
        if (!lines.equals(old.lines())) {
            // The new text goes beside the old first, so a full disk cannot leave half a scenario.
            Path real = file.toRealPath();
            Path draft = real.resolveSibling(real.getFileName() + ".tmp");
            Files.copy(real, draft, StandardCopyOption.COPY_ATTRIBUTES);
            try {
                Files.writeString(draft, String.join("\n", lines) + "\n");
                Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            out().println("rewrote " + file);
        }
        return ScenarioFile.read(file);
    }

    private void show(Verdict verdict) {
        if (verbose) {
            showProse(verdict.entry().prose());
            out().print(verdict.entry().step().toString().indent(4));
            verdict.outcome().lines().forEach(line -> out().println(("    | " + line).stripTrailing()));
            out().flush();
        }
    }

    private void showProse(String prose) {
        if (!prose.isEmpty()) {
            out().println("\n" + prose + "\n");
        }
    }
}
