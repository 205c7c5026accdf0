package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.lab.internal.fate.Fates;
import dev.miniwal.lab.internal.fate.Progress;
import dev.miniwal.lab.internal.fate.TrialRecovery;
import dev.miniwal.lab.internal.view.EngineView.State;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.stage.StagedServer;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.wal.LogRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One data directory, through all the runs of its database. */
final class Site {
    private final Stage stage;
    private final StagedServer server;
    private final Forecaster forecaster;
    private final Tail tail = new Tail();

    /** Handed to the next start. It becomes the history once that start has succeeded. */
    private History next;

    private History history;
    private @Nullable Engine engine;
    private int cutsBeforeStart;

    // As they were before the step.
    private DiskView.@Nullable Reach reachBefore;
    private State before = State.NOT_STARTED;

    Site(Stage stage, Forecaster forecaster) {
        this.stage = stage;
        this.server = stage.server();
        this.forecaster = forecaster;
        this.history = newHistory();
        this.next = newHistory();
        this.cutsBeforeStart = stage.journal().cuts().size();
    }

    private History newHistory() {
        return new History(stage.world().disk(), tail);
    }

    /** Called before each step that acts on this directory, since any may start its database. */
    void listen(@Nullable DiskView seen, State state) {
        reachBefore = seen == null ? null : seen.reach();
        before = state;
        next = newHistory();
        stage.journal().listeners().removeIf(History.class::isInstance);
        stage.journal().listeners().add(next);
    }

    /** Called after each such step. Returns its recovery, if it replayed log, followed a crash or failed. */
    Frame.@Nullable Recovery catchUp(Verdict verdict) {
        Engine running = server.isRunning() ? server.database().engine() : null;
        boolean isNew = running != null && !running.equals(engine);
        boolean hasOpened = running != null && !running.isInRecovery() && (isNew || before == State.REPLAYING);
        Fates fates = hasOpened ? forecaster.settle() : Fates.NONE;
        history.handOver(forecaster.promises());
        next.handOver(forecaster.promises());

        String failure = running == null ? failureToStart(verdict) : null;
        List<LogRecord> redone = (isNew || failure != null ? next : history).takeRedone();
        boolean followsCrash = isNew && before != State.NOT_STARTED && before != State.STOPPED;
        boolean losesAny = fates.broken() + fates.lost() + fates.faults().size() > 0;
        Frame.Recovery recovery = followsCrash || losesAny || failure != null || !redone.isEmpty()
                ? new Frame.Recovery(
                        Excerpt.of(redone, RecordView::of),
                        failure,
                        hasOpened ? endReason(redone) : "",
                        fates,
                        losses())
                : null;
        if (running != null && isNew) {
            if (hasOpened) {
                tail.cutAt(running.insertLsn().value());
            }
            history = next;
            engine = running;
            cutsBeforeStart = stage.journal().cuts().size();
        }
        return recovery;
    }

    private static @Nullable String failureToStart(Verdict verdict) {
        Failure failure = verdict.outcome().failure();
        boolean hasFailed = failure != null
                && (failure.kind() == Failure.Kind.NO_RECOVERY
                        || verdict.entry().step() instanceof ServerSteps.Start);
        return hasFailed ? String.join(" ", verdict.outcome().lines()).replaceFirst("^ERROR: ", "") : null;
    }

    /** With a safeguard off, replay can run past the check that should have stopped it. */
    private String endReason(List<LogRecord> redone) {
        return reachBefore != null
                        && !redone.isEmpty()
                        && Objects.equals(
                                reachBefore.end(),
                                redone.get(redone.size() - 1).end().value())
                ? reachBefore.reason()
                : "";
    }

    private List<String> losses() {
        List<Cut> cuts = stage.journal().cuts();
        List<String> lines = new ArrayList<>();
        cuts.subList(cutsBeforeStart, cuts.size()).forEach(cut -> lines.addAll(Explanation.of(cut)));
        return lines;
    }

    EngineView engine(@Nullable DiskView seen, Outcome outcome) {
        boolean refused = outcome.surprise()
                .filter(failure -> failure.kind() == Failure.Kind.NO_RECOVERY)
                .isPresent();
        if (engine != null && engine.isRunning()) {
            return EngineView.of(engine);
        } else if (refused || before == State.CANNOT_START) {
            return EngineView.down(State.CANNOT_START, List.of());
        } else if (hasLostPower()) {
            return EngineView.down(State.POWER_CUT, List.of());
        } else if (engine == null) {
            return EngineView.down(before, List.of());
        } else if (history.panic().isPresent()) {
            return EngineView.down(State.PANICKED, List.of(history.panic().get()));
        }
        return EngineView.down(seen != null && seen.shutDown() ? State.STOPPED : State.KILLED, List.of());
    }

    private boolean hasLostPower() {
        return stage.journal().cuts().size() > cutsBeforeStart;
    }

    /** With fsync off the engine calls flushed what is only written, so then only the disk is believed. */
    Progress progress(@Nullable DiskView afterCut) {
        if (engine == null || engine.isInRecovery()) {
            return Progress.ALL_ON_DISK;
        }
        long flushLsn = engine.flushLsn().value();
        if (!engine.settings().get(EngineSettings.FSYNC)) {
            flushLsn = afterCut == null
                    ? 0
                    : Math.min(
                            flushLsn,
                            Objects.requireNonNullElse(afterCut.reach().end(), 0L));
        }
        return new Progress(engine.writeLsn().value(), flushLsn);
    }

    /** A process that has ended has no buffers, and a machine without power no page cache. */
    List<Tail.Run> tail(Progress progress, boolean isUp) {
        Set<Long> lost = new HashSet<>();
        forecaster.latest().latest().stream()
                .filter(fate -> fate.end() != Fates.End.KEPT)
                .forEach(fate -> lost.add(fate.start()));
        LongPredicate isReached = endLsn ->
                forecaster.trial().filter(trial -> trial.reaches(endLsn)).isPresent();
        return tail.runs(
                endLsn -> switch (progress.placeOf(endLsn)) {
                    case FLUSHED -> Optional.of(Progress.Place.FLUSHED);
                    case WRITTEN ->
                        hasLostPower()
                                ? Optional.of(Progress.Place.FLUSHED).filter(kept -> isReached.test(endLsn))
                                : Optional.of(Progress.Place.WRITTEN);
                    case IN_MEMORY -> Optional.of(Progress.Place.IN_MEMORY).filter(kept -> isUp);
                },
                (startLsn, endLsn) -> !lost.contains(startLsn)
                        && forecaster
                                .trial()
                                .filter(trial -> trial.reaches(endLsn) || trial.startsFrom(startLsn))
                                .isPresent());
    }

    List<Frame.Latency> takeLatencies() {
        return history.takeLatencies();
    }

    /** The switches that the database runs with. If it is down, those that a start would give it. */
    Map<String, String> settings() {
        Optional<Settings> inForce = engine != null && engine.isRunning()
                ? Optional.of(engine.settings())
                : forecaster.trial().flatMap(TrialRecovery::settings);
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : Switch.NAMES) {
            values.put(
                    name,
                    inForce.map(settings -> settings.show(name))
                            .orElseGet(() ->
                                    Switch.show(name, stage.givenSettings().get(name))));
        }
        return values;
    }

    /** The switches that a step has set to something else, from the next start on. */
    Map<String, String> pendingSettings() {
        Map<String, String> pending = new LinkedHashMap<>();
        settings().forEach((name, value) -> {
            String given = stage.givenSettings().get(name);
            if (given != null && !Switch.show(name, given).equals(value)) {
                pending.put(name, Switch.show(name, given));
            }
        });
        return pending;
    }
}
