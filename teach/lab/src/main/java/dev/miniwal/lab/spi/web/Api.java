package dev.miniwal.lab.spi.web;

import dev.miniwal.lab.internal.bench.Bench;
import dev.miniwal.lab.internal.bench.Benches;
import dev.miniwal.lab.internal.bench.LimitException;
import dev.miniwal.lab.internal.view.Switch;
import dev.miniwal.lab.spi.lesson.Cue;
import dev.miniwal.lab.spi.lesson.Lesson;
import dev.miniwal.lab.spi.lesson.Lessons;
import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.ScenarioException;
import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.testkit.spi.step.SetupSteps;
import dev.miniwal.testkit.spi.step.Step;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the page can ask. It sends scenario text, and gets lines of JSON, each with one key that says what it holds. A
 * user's mistake or a limit is such a line too, under {@code problem}, as it may come after some frames.
 */
final class Api {
    private final Benches benches;

    Api(Benches benches) {
        this.benches = benches;
    }

    void catalogue(Call call) throws IOException {
        call.send(Map.of(
                "lessons", Lessons.all().stream().map(Api::describe).toList(),
                "switches", Switch.ALL,
                "safeguards",
                        Stream.of(Safeguard.values()).map(Safeguard::toString).toList()));
    }

    private static Map<String, Object> describe(Lesson lesson) {
        String text = String.join("\n", lesson.scenario().lines());
        return Map.of(
                "number",
                lesson.number(),
                "title",
                lesson.title(),
                "text",
                text,
                "onShortPath",
                Lessons.isOnShortPath(lesson));
    }

    /** Plays a whole scenario on a new bench, with one switch held to a value from its first step on. */
    void openWith(Call call, String name, String value) throws IOException, InterruptedException {
        Optional<String> mistake = KnownSettings.mistakeIn(name, value);
        if (mistake.isPresent()) {
            problem(call, mistake.get());
        } else {
            open(call, Map.of(name, value));
        }
    }

    /** Plays a whole scenario on a new bench. */
    void open(Call call, Map<String, String> overrides) throws IOException, InterruptedException {
        ScenarioFile scenario;
        try {
            scenario = ScenarioFile.parse("line", call.text());
        } catch (ScenarioException mistake) {
            problem(call, String.valueOf(mistake.getMessage()).replaceFirst("line:(\\d+):", "Line $1, column "));
            return;
        }
        Bench bench = benches.open(SetupSteps.setupOf(scenario.steps()), overrides);
        call.send(Map.of(
                "opened",
                Map.of(
                        "bench",
                        bench.id(),
                        "steps",
                        scenario.entries().size(),
                        "cues",
                        Cue.allOf(scenario),
                        "text",
                        String.join("\n", scenario.lines()),
                        "closing",
                        scenario.closingProse())));
        play(call, bench, scenario.entries());
    }

    /** Plays further steps after so many. They are written as in a file but for their indent. */
    void extend(Call call, String id, int played) throws IOException, InterruptedException {
        ScenarioFile steps;
        try {
            steps = ScenarioFile.parse(
                    "", ScenarioFile.HEADER + "\n" + call.text().indent(1));
        } catch (ScenarioException mistake) {
            problem(call, String.valueOf(mistake.getMessage()).replaceFirst(":\\d+:\\d+", "That is not a step"));
            return;
        }
        Optional<String> mistake =
                steps.steps().stream().flatMap(step -> mistakeIn(step).stream()).findFirst();
        if (mistake.isPresent()) {
            problem(call, mistake.get());
            return;
        }
        Optional<Bench> bench = benches.find(id).filter(found -> found.stepsPlayed() == played);
        if (bench.isPresent()) {
            play(call, bench.get(), steps.entries());
        } else {
            close(call, id);
        }
    }

    private static Optional<String> mistakeIn(Step step) {
        if (step instanceof ServerSteps.Assign assign) {
            return KnownSettings.mistakeIn(assign.name(), assign.value()).map(words -> "That was not set: " + words);
        }
        return step instanceof SetupSteps.Choice && !(step instanceof SetupSteps.DiskProfile)
                ? Optional.of("The seed and the size of segments are chosen before the first step.")
                : Optional.empty();
    }

    private static void play(Call call, Bench bench, List<Entry> entries) throws IOException, InterruptedException {
        try {
            for (Entry entry : entries) {
                call.send(Map.of("frame", bench.play(entry)));
            }
        } catch (LimitException limit) {
            problem(call, limit.getMessage() + " The step was taken back.");
        }
    }

    void pages(Call call, String id, int step) throws IOException {
        Optional<Bench> bench = benches.find(id).filter(found -> step < found.stepsPlayed());
        if (bench.isEmpty()) {
            close(call, id);
        } else {
            call.send(Map.of("tables", bench.get().pages(step)));
        }
    }

    void records(Call call, String id, int step, int timeline, long fromLsn) throws IOException {
        Optional<Bench> bench = benches.find(id).filter(found -> step < found.stepsPlayed());
        if (bench.isEmpty()) {
            close(call, id);
            return;
        }
        try {
            call.send(Map.of("page", bench.get().records(step, timeline, fromLsn)));
        } catch (WalException unreadable) {
            problem(call, String.valueOf(unreadable.getMessage()));
        }
    }

    /** This is also the answer for a bench that is not where the page thinks, which then makes another. */
    void close(Call call, String id) throws IOException {
        benches.close(id);
        call.send(Map.of("gone", id));
    }

    private static void problem(Call call, String words) throws IOException {
        call.send(Map.of("problem", words));
    }
}
