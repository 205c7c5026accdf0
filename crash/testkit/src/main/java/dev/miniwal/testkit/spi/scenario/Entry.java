package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.testkit.spi.step.CheckArchive;
import dev.miniwal.testkit.spi.step.CheckDamage;
import dev.miniwal.testkit.spi.step.DamageSteps;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.StandbySteps;
import dev.miniwal.testkit.spi.step.Step;
import java.util.List;

/**
 * A step in its file.
 *
 * @param prose the text between the step before and this one
 * @param line where the step starts, from 1
 * @param lastLine where its own text ends, and so the line after which its expectation stands
 * @param expected the lines under it, without their bars; none if its output is not checked
 */
public record Entry(String prose, int line, int lastLine, Step step, List<String> expected) {
    /** Whether the step can fail a scenario that runs without an error. */
    boolean expectsSomething() {
        return !expected.isEmpty()
                || step instanceof LedgerSteps.Check
                || step instanceof CheckArchive
                || step instanceof CheckDamage
                || step instanceof DamageSteps.CheckSalvage
                || step instanceof StandbySteps.Check;
    }
}
