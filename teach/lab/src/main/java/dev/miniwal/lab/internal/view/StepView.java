package dev.miniwal.lab.internal.view;

import dev.miniwal.testkit.spi.scenario.Story;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.List;
import java.util.Optional;

/**
 * A step and what it printed.
 *
 * @param output cut short with dots where it is long, so that it still serves as the step's expectation
 * @param unmet the expectation in the file, if the output does not meet it
 * @param story why the contract broke, if it did
 */
public record StepView(
        String prose, String text, List<String> output, boolean failed, List<String> unmet, List<String> story) {
    private static final int LONGEST_LINE = 500;
    private static final String ANYTHING = "...";

    static StepView of(Verdict verdict, Stage stage) {
        Optional<Failure> failure = Optional.ofNullable(verdict.outcome().failure());
        List<String> output =
                Excerpt.of(verdict.outcome().lines(), StepView::shorten).joinedBy(ANYTHING);
        return new StepView(
                verdict.entry().prose(),
                verdict.entry().step().toString(),
                output,
                failure.isPresent(),
                verdict.passed() ? List.of() : verdict.entry().expected(),
                failure.filter(found -> found.kind() == Failure.Kind.BROKEN || found.kind() == Failure.Kind.NO_RECOVERY)
                        .map(found -> Story.of(found, stage))
                        .orElse(List.of()));
    }

    /** A line break, as in a notice, would end the expectation's line. A table's rule matches at any length. */
    private static String shorten(String line) {
        String start = line.lines().findFirst().orElse("").replaceFirst("(?s)^(.{" + LONGEST_LINE + "}).*", "$1");
        return start.equals(line) || line.matches("[-+]+") ? start : start + ANYTHING;
    }
}
