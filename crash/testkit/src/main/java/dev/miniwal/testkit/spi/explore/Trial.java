package dev.miniwal.testkit.spi.explore;

import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.step.Grammar;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.testkit.spi.step.SetupSteps;
import dev.miniwal.testkit.spi.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Steps played on a stage of their own, up to the first surprise. It keeps them, and they are then a scenario. */
final class Trial implements AutoCloseable {
    private final Stage stage;
    private final List<Step> steps = new ArrayList<>();
    private @Nullable Failure surprise;
    private boolean hasLedger;

    Trial(List<Step> opening, boolean explaining) {
        stage = new Stage(SetupSteps.setupOf(opening), Map.of(), explaining);
        opening.forEach(this::play);
    }

    /** Does nothing once there has been a surprise. */
    void play(Step step) {
        if (surprise == null) {
            steps.add(step);
            Outcome outcome = Outcome.of(step, stage);
            surprise = outcome.surprise().orElse(null);
            hasLedger |= step instanceof LedgerSteps.Create && outcome.failure() == null;
        }
    }

    /** Plays a step as a scenario file would spell it. */
    void play(String line) {
        play(Grammar.parse(line));
    }

    boolean isOver() {
        return surprise != null;
    }

    /** Whether the database in use can take work. Like every question that a generator asks, it disturbs nothing. */
    boolean isUp() {
        return !isOver() && stage.server().isRunning();
    }

    void count(String what) {
        stage.journal().count(what, 1);
    }

    Stage stage() {
        return stage;
    }

    Optional<Finding> finding() {
        return Optional.ofNullable(surprise).map(failure -> new Finding(List.copyOf(steps), failure, hasLedger));
    }

    @Override
    public void close() {
        stage.close();
    }
}
