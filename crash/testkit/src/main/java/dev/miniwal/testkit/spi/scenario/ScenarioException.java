package dev.miniwal.testkit.spi.scenario;

/** A file is not a scenario. The message names its line and column, and what was expected there. */
public final class ScenarioException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    ScenarioException(String message) {
        super(message);
    }
}
