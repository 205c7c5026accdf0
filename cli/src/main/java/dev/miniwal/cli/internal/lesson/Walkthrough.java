package dev.miniwal.cli.internal.lesson;

import dev.miniwal.lab.spi.lesson.Cue;
import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.Report;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.testkit.spi.step.FaultSteps;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.testkit.spi.step.Step;
import java.io.PrintWriter;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Help.Ansi.Style;

/** Shows a scenario a passage at a time: its prose, a pause, the steps under it, and the log as they left it. */
public final class Walkthrough {
    private static final String INDENT = "    ";
    private static final String OUTPUT = INDENT + "| ";
    private static final Step RECOVER = new ServerSteps.Start(true);

    private final PrintWriter out;
    private final Keyboard keyboard;
    private final Prose prose;
    private List<String> lastPicture = List.of();
    private boolean afterPicture;
    private boolean quit;

    /** {@code terminal} says whether a person is typing at the screen that shows the output. */
    public Walkthrough(Reader in, PrintWriter out, PrintWriter prompts, boolean terminal) {
        this.out = out;
        this.keyboard = new Keyboard(in, prompts, terminal);
        this.prose = new Prose(terminal);
    }

    public boolean hasQuit() {
        return quit;
    }

    /** A scenario goes the same way whoever watches, so it is played first, and no engine waits for the reader. */
    public Report show(ScenarioFile scenario, Map<String, String> settings) {
        List<List<String>> pictures = new ArrayList<>();
        Report report = Report.of(scenario, settings, (verdict, stage) -> pictures.add(LogPicture.of(stage)));
        List<Verdict> verdicts = report.verdicts();
        for (int i = 0; i < verdicts.size(); i++) {
            introduce(Cue.strip(verdicts.get(i).entry().prose()));
            if (quit) {
                return report;
            }
            showStep(verdicts.get(i));
            if (deservesPicture(scenario.entries(), i)) {
                showPicture(pictures.get(i));
            }
        }
        if (verdicts.size() == scenario.entries().size()) {
            showProse(Cue.strip(scenario.closingProse()));
        }
        out.println();
        return report;
    }

    /**
     * The log is drawn just before a crash, and at the end of a passage. Not so after a recovery, whose own checkpoint
     * has by then moved everything that the prose is about to discuss.
     */
    private static boolean deservesPicture(List<Entry> entries, int index) {
        if (index + 1 < entries.size() && entries.get(index + 1).prose().isEmpty()) {
            return FaultSteps.crashesAtOnce(entries.get(index + 1).step());
        }
        int first = index;
        while (first > 0 && entries.get(first).prose().isEmpty()) {
            first--;
        }
        return entries.subList(first, index + 1).stream()
                .noneMatch(entry -> entry.step().equals(RECOVER));
    }

    private void introduce(String text) {
        if (!text.isEmpty()) {
            showProse(text);
            out.println();
            afterPicture = false;
            // This flushes, and a reader who has closed the pipe is not waited for.
            quit = out.checkError() || !keyboard.goesOn(text.contains("**Predict.**"));
        }
    }

    private void showProse(String text) {
        if (!text.isEmpty()) {
            prose.layOut(text).forEach(out::println);
        }
    }

    private void showStep(Verdict verdict) {
        if (afterPicture) {
            out.println();
            afterPicture = false;
        }
        verdict.entry().step().toString().lines().forEach(line -> out.println(INDENT + prose.in(Style.bold, line)));
        for (String line : verdict.outcome().lines()) {
            boolean sentence = verdict.outcome().failure() != null;
            List<String> parts = sentence ? Prose.wrap(line, "  ", Prose.WIDTH - OUTPUT.length()) : List.of(line);
            parts.forEach(part -> out.println((OUTPUT + part).stripTrailing()));
        }
        if (!verdict.passed()) {
            out.println(INDENT + prose.in(Style.fg_red, "^ The scenario expects something else here."));
        }
    }

    private void showPicture(List<String> picture) {
        if (picture.isEmpty() || picture.equals(lastPicture)) {
            return;
        }
        out.println();
        picture.forEach(line -> out.println(INDENT + INDENT + prose.in(Style.fg_green, line)));
        if (lastPicture.isEmpty()) {
            showProse("(" + LogPicture.LEGEND + ")");
        }
        lastPicture = picture;
        afterPicture = true;
    }
}
