package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * How a whole scenario went.
 *
 * @param verdicts one for each step that was played
 * @param problems what to tell the user; the scenario passed if there are none
 */
public record Report(ScenarioFile scenario, List<Verdict> verdicts, List<String> problems) {
    /** Plays a scenario to its end, or to a step that derails it. The observer sees each step as it ends. */
    public static Report of(ScenarioFile scenario, Map<String, String> overrides, BiConsumer<Verdict, Stage> observer) {
        return play(scenario, overrides, observer, Verdict::derailed);
    }

    public static Report of(ScenarioFile scenario) {
        return of(scenario, Map.of(), (verdict, stage) -> {});
    }

    private static Report play(
            ScenarioFile scenario,
            Map<String, String> overrides,
            BiConsumer<Verdict, Stage> observer,
            Predicate<Verdict> stopsIt) {
        List<Verdict> verdicts = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        try (Playback playback = new Playback(scenario, overrides)) {
            while (playback.hasNext()) {
                Verdict verdict = playback.next();
                verdicts.add(verdict);
                observer.accept(verdict, playback.stage());
                if (!verdict.passed()) {
                    problems.add(describe(scenario, verdict, playback.stage()));
                }
                if (stopsIt.test(verdict)) {
                    return new Report(scenario, verdicts, problems);
                }
            }
            playback.stage().finish();
        } catch (Failure unfinished) {
            problems.add(scenario.name() + ": " + unfinished.getMessage());
        }
        if (scenario.entries().stream().noneMatch(Entry::expectsSomething)) {
            problems.add(scenario.name() + ": it expects nothing, so it proves nothing."
                    + " Put a line with just | under a step, and --rewrite will fill it in.");
        }
        return new Report(scenario, verdicts, problems);
    }

    private static String describe(ScenarioFile scenario, Verdict verdict, Stage stage) {
        Entry entry = verdict.entry();
        List<String> lines = new ArrayList<>();
        lines.add(scenario.name() + ":" + entry.line() + ": "
                + scenario.lines().get(entry.line() - 1).strip());
        Expectations.diff(entry.expected(), verdict.outcome().lines()).forEach(line -> lines.add("  " + line));
        verdict.outcome()
                .surprise()
                .ifPresent(failure -> Story.of(failure, stage).forEach(line -> lines.add("  " + line)));
        return String.join("\n", lines);
    }

    public boolean passed() {
        return problems.isEmpty();
    }

    /** The scenario's lines, with what each failing step printed as its expectation. All else is as it was. */
    public static List<String> rewrite(ScenarioFile scenario, Map<String, String> overrides) {
        Report report =
                play(scenario, overrides, (verdict, stage) -> {}, verdict -> !verdict.passed() && !verdict.isResult());
        List<String> lines = new ArrayList<>(scenario.lines());
        for (int i = report.verdicts.size() - 1; i >= 0; i--) {
            Verdict verdict = report.verdicts.get(i);
            Entry entry = verdict.entry();
            if (!verdict.passed() && verdict.isResult()) {
                String step = lines.get(entry.line() - 1);
                String indent =
                        step.substring(0, step.length() - step.stripLeading().length());
                List<String> expectation = lines.subList(
                        entry.lastLine(), entry.lastLine() + entry.expected().size());
                expectation.clear();
                verdict.outcome().lines().forEach(line -> expectation.add((indent + "| " + line).stripTrailing()));
            }
        }
        return lines;
    }
}
