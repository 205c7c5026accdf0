package dev.miniwal.testkit.spi.explore;

import static java.util.stream.Collectors.joining;

import dev.miniwal.testkit.spi.scenario.ScenarioFile;
import dev.miniwal.testkit.spi.scenario.Story;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Steps whose last one fails, though no fault excuses it.
 *
 * @param hasLedger whether the ledger had been made by then; without it, every step on it fails for no deep reason
 */
public record Finding(List<Step> steps, Failure failure, boolean hasLedger) {
    static Optional<Finding> replay(List<Step> steps) {
        try (Trial trial = new Trial(steps, false)) {
            return trial.finding();
        }
    }

    /** What two failures share if they are the same trouble, whatever their numbers. One cause can break several clauses. */
    String reason() {
        String words = failure.lines().get(failure.lines().size() - 1).replaceAll("\\b\\p{XDigit}+\\b", "");
        return failure.kind() + (failure.kind() == Failure.Kind.BROKEN ? "" : words);
    }

    /** Plays the steps again with every record kept, and tells what went wrong and why. */
    public List<String> explain() {
        try (Trial trial = new Trial(steps, true)) {
            Failure again = trial.finding()
                    .orElseThrow(() -> new IllegalStateException("the same steps went another way: " + steps))
                    .failure();
            List<String> lines = new ArrayList<>(again.lines());
            lines.addAll(Story.of(again, trial.stage()));
            return lines;
        }
    }

    /** The text of a scenario that fails in the same way. It ends with a check, for the day that it gets that far. */
    public String toScenario(String origin) {
        List<Step> all = new ArrayList<>(steps);
        if (!hasLedger) {
            all.add(new LedgerSteps.Create());
        }
        if (!(all.get(all.size() - 1) instanceof LedgerSteps.Check || failure.kind() == Failure.Kind.BROKEN)) {
            all.add(new LedgerSteps.Check());
        }
        String story = explain().stream().map(line -> "> " + line + "\n").collect(joining());
        return ScenarioFile.format(origin + "\n\n" + story, all);
    }
}
