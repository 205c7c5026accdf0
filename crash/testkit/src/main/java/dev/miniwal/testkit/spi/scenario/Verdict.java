package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.step.Outcome;

/** How one step of a scenario went. */
public record Verdict(Entry entry, Outcome outcome) {
    /** With an expectation, the output decides, errors included. Without one, only a surprise fails the step. */
    public boolean passed() {
        return entry.expected().isEmpty()
                ? outcome.surprise().isEmpty()
                : Expectations.match(entry.expected(), outcome.lines());
    }

    /** Whether the step failed in a way that leaves the later ones without meaning. */
    public boolean derailed() {
        return !passed() && outcome.surprise().isPresent();
    }

    /** Whether the output can become the step's expectation. A mistake or a wait in vain is not a result. */
    public boolean isResult() {
        return outcome.surprise()
                .filter(failure -> failure.kind() == Failure.Kind.MISTAKE || failure.kind() == Failure.Kind.STUCK)
                .isEmpty();
    }
}
