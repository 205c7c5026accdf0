package dev.miniwal.lab.internal.view;

import dev.miniwal.testkit.spi.scenario.Entry;
import dev.miniwal.testkit.spi.scenario.Verdict;
import java.util.List;

/**
 * A step and what it printed.
 *
 * @param output cut short with dots where it is long, so that it still serves as the step's expectation
 * @param expected what the file has under the step
 * @param story why the contract broke, if it did
 * @param background the failures of work in the background that came about during the step
 */
public record StepView(
        String prose,
        String text,
        List<String> output,
        boolean failed,
        Standing standing,
        List<String> expected,
        List<String> story,
        List<String> background) {
    /** How a step stands to its scenario. */
    public enum Standing {
        PASSED,
        /** It printed something other than what was expected. */
        DIFFERS,
        /** It failed unexpectedly, so {@code miniwal run} would stop here. */
        DERAILED,
        /** The same, as it makes no sense here or waits in vain. */
        REFUSED
    }

    private static final int LONGEST_LINE = 500;
    private static final String ANYTHING = "...";

    static StepView of(Verdict verdict, List<String> story, List<String> background) {
        Entry entry = verdict.entry();
        List<String> output =
                Excerpt.of(verdict.outcome().lines(), StepView::shorten).joinedBy(ANYTHING);
        return new StepView(
                entry.prose(),
                entry.step().toString(),
                output,
                verdict.outcome().failure() != null,
                standingOf(verdict),
                entry.expected(),
                story,
                background);
    }

    private static Standing standingOf(Verdict verdict) {
        if (verdict.derailed()) {
            return verdict.isResult() ? Standing.DERAILED : Standing.REFUSED;
        }
        return verdict.passed() ? Standing.PASSED : Standing.DIFFERS;
    }

    /** A line break, as in a notice, would end the expectation's line. A table's rule matches at any length. */
    private static String shorten(String line) {
        String start = line.lines().findFirst().orElse("").replaceFirst("(?s)^(.{" + LONGEST_LINE + "}).*", "$1");
        return start.equals(line) || line.matches("[-+]+") ? start : start + ANYTHING;
    }
}
