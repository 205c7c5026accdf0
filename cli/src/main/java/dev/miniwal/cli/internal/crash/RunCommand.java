package dev.miniwal.cli.internal.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.cli.internal.lesson.Walkthrough;
import dev.miniwal.lab.spi.lesson.Lesson;
import dev.miniwal.lab.spi.lesson.Lessons;
import dev.miniwal.lab.spi.lesson.Worksheet;
import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioException;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.wal.DiskException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        header = "Walk through a lesson, or check scenario files.",
        description = "Each runs on a simulated disk of its own, and can neither run a command nor touch a real file.",
        footer = "%nThe first lesson: miniwal run --step 1",
        sortOptions = false)
public final class RunCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A scenario file, or the number or name of a lesson.")
    List<Path> files = List.of();

    @Option(names = "--step", description = "Wait for Enter after each passage of prose, and draw the log.")
    boolean step;

    @Option(names = "--list", description = "List the lessons.")
    boolean list;

    @Option(
            names = {"-v", "--verbose"},
            description = "Print the prose, each step, and what it gave.")
    boolean verbose;

    @Option(names = "--rewrite", description = "Replace each expectation that fails with what the step gave.")
    boolean rewrite;

    @Option(names = "--json", description = "Print each scenario's result as one line of JSON.")
    boolean json;

    @Option(names = "--worksheet", description = "Print a lesson's questions and steps as Markdown, with no answers.")
    boolean worksheet;

    @Mixin
    SetOption set = new SetOption();

    @Override
    public Integer call() {
        if (files.isEmpty() && (list || step)) {
            listLessons();
            return DONE;
        } else if (files.isEmpty()) {
            throw wrongUsage("name a scenario file or a lesson; --list lists the lessons");
        } else if (list) {
            throw wrongUsage("--list takes no file");
        } else if (step && (rewrite || files.size() > 1)) {
            throw wrongUsage("--step takes one scenario, and no --rewrite");
        } else if ((json || worksheet) && (step || rewrite || verbose || (json && worksheet))) {
            throw wrongUsage("--json and --worksheet go with none of --step, --rewrite, --verbose and each other");
        }
        Simulation.silenceTheEngine();
        Map<String, String> settings = Simulation.settings(set);
        int failed = 0;
        for (Path file : files) {
            failed += passes(file, settings) ? 0 : 1;
            out().flush();
        }
        if (files.size() > 1 && !json && !worksheet) {
            out().println(count(files.size() - failed, "scenario") + " passed, " + failed + " failed");
        }
        return failed == 0 ? DONE : FAILED;
    }

    private void listLessons() {
        Lessons.all()
                .forEach(lesson -> out().printf("%2d  %-28s %s%n", lesson.number(), lesson.name(), lesson.title()));
        out().println("\nTo begin: miniwal run --step 1");
    }

    private boolean passes(Path file, Map<String, String> settings) {
        try {
            ScenarioFile scenario = rewrite ? rewritten(file, settings) : read(file);
            if (worksheet) {
                out().println(Worksheet.of(scenario));
                return true;
            } else if (json) {
                Report report = Report.of(scenario, settings, (verdict, stage) -> {});
                out().println(JsonResults.of(report));
                return report.passed();
            }
            return step ? walkThrough(scenario, settings) : check(scenario, settings);
        } catch (ScenarioException | Refusal mistake) {
            refuse(file, mistake);
        } catch (IOException e) {
            refuse(file, new DiskException("use", file, e));
        }
        return false;
    }

    private void refuse(Path file, Exception why) {
        err().println(why.getMessage());
        if (json) {
            out().println(JsonResults.unreadable(file, String.valueOf(why.getMessage())));
        }
    }

    /** A file wins over a lesson of the same name. */
    private static ScenarioFile read(Path file) throws IOException {
        Optional<Lesson> lesson = Files.isRegularFile(file) ? Optional.empty() : Lessons.find(file.toString());
        if (lesson.isEmpty() && file.getParent() == null && Files.notExists(file)) {
            throw new Refusal("there is no file or lesson \"" + file + "\"; \"miniwal run --list\" lists the lessons");
        }
        return lesson.isPresent() ? lesson.get().scenario() : ScenarioFile.read(file);
    }

    private boolean check(ScenarioFile scenario, Map<String, String> settings) {
        Report report = Report.of(scenario, settings, (verdict, stage) -> show(verdict));
        if (verbose && report.passed()) {
            showProse(scenario.closingProse());
        }
        return conclude(report);
    }

    private boolean walkThrough(ScenarioFile scenario, Map<String, String> settings) {
        Reader in = new InputStreamReader(System.in, UTF_8);
        Walkthrough walkthrough = new Walkthrough(in, out(), err(), Ansi.AUTO.enabled());
        Report report = walkthrough.show(scenario, settings);
        if (walkthrough.hasQuit()) {
            return true;
        } else if (!report.passed()) {
            return conclude(report);
        }
        Optional<Lesson> next = Lessons.after(scenario);
        next.ifPresent(lesson -> pointTo("Next", lesson));
        Lessons.afterOnShortPath(scenario)
                .filter(lesson -> !next.equals(Optional.of(lesson)))
                .ifPresent(lesson -> pointTo("Or on the short path", lesson));
        return true;
    }

    private void pointTo(String way, Lesson lesson) {
        out().println(way + ": miniwal run --step " + lesson.number() + "  (" + lesson.title() + ")");
    }

    private boolean conclude(Report report) {
        out().println((report.passed() ? "ok      " : "FAILED  ")
                + report.scenario().name());
        report.problems().forEach(out()::println);
        return report.passed();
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
