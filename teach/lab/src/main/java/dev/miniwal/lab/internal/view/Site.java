package dev.miniwal.lab.internal.view;

import dev.miniwal.engine.Engine;
import dev.miniwal.lab.internal.view.EngineView.State;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Server;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.wal.LogRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One data directory, through all the runs of its database. */
final class Site {
    private static final DiskView.Reach UNKNOWN = new DiskView.Reach(null, false, "");

    private final Stage stage;
    private final Server server;
    private final Tail tail = new Tail();
    /** All that no recovery has lost yet. */
    private final List<Commit> commits = new ArrayList<>();

    /** Handed to the next start. It becomes the history once that start has succeeded. */
    private History next;

    private History history;
    private @Nullable Engine engine;
    private int cutsBeforeStart;

    // As they were before the step.
    private int commitsBefore;
    private DiskView.Reach reachBefore = UNKNOWN;
    private EngineView before = EngineView.NOT_STARTED;

    Site(Stage stage) {
        this.stage = stage;
        this.server = stage.server();
        this.history = newHistory();
        this.next = newHistory();
        this.cutsBeforeStart = stage.journal().cuts().size();
    }

    private History newHistory() {
        return new History(stage.world().scheduler(), tail, commits);
    }

    /** Called before each step that acts on this directory, since any may start its database. */
    void listen(@Nullable DiskView seen, EngineView view) {
        commitsBefore = commits.size();
        reachBefore = seen == null ? UNKNOWN : seen.reach();
        before = view;
        next = newHistory();
        stage.journal().listeners().clear();
        stage.journal().listeners().add(next);
    }

    /** Called after each such step. Returns its recovery, if it replayed log or followed a crash. */
    Frame.@Nullable Recovery catchUp() {
        Engine running = server.isRunning() ? server.database().engine() : null;
        if (running == null || running.equals(engine)) {
            List<LogRecord> redone = history.takeRedone();
            return redone.isEmpty() ? null : recovery(redone, new ArrayList<>(), List.of());
        }
        List<LogRecord> redone = next.takeRedone();
        boolean crashed = before.state() != State.NOT_STARTED && before.state() != State.STOPPED;
        Frame.Recovery recovery =
                crashed || !redone.isEmpty() ? recovery(redone, commits.subList(0, commitsBefore), losses()) : null;
        if (!running.isInRecovery()) {
            tail.cutAt(running.insertLsn().value());
        }
        history = next;
        engine = running;
        cutsBeforeStart = stage.journal().cuts().size();
        return recovery;
    }

    /** Also drops from the list those commits that the replay did not reach. */
    private Frame.Recovery recovery(List<LogRecord> redone, List<Commit> earlier, List<String> losses) {
        long foreseenLsn = Objects.requireNonNullElse(reachBefore.end(), 0L);
        long redoLsn = redone.isEmpty() ? foreseenLsn : redone.get(0).start().value();
        long endLsn = redone.isEmpty()
                ? foreseenLsn
                : redone.get(redone.size() - 1).end().value();
        // With a safeguard off, replay can run past the check that should have stopped it.
        String reason = endLsn <= foreseenLsn ? reachBefore.reason() : "";
        Fates fates = Fates.of(earlier, progress(), redoLsn, new DiskView.Reach(endLsn, false, reason));
        earlier.removeIf(commit -> commit.endLsn > endLsn);
        return new Frame.Recovery(Excerpt.of(redone, RecordView::of), reason, fates, losses);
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
        } else if (refused || before.state() == State.CANNOT_START) {
            return EngineView.down(State.CANNOT_START, List.of());
        } else if (stage.journal().cuts().size() > cutsBeforeStart) {
            return EngineView.down(State.POWER_CUT, List.of());
        } else if (engine == null) {
            return before;
        } else if (history.panic().isPresent()) {
            return EngineView.down(State.PANICKED, List.of(history.panic().get()));
        }
        return EngineView.down(seen != null && seen.shutDown() ? State.STOPPED : State.KILLED, List.of());
    }

    List<Tail.Run> tail(@Nullable DiskView afterCut) {
        return tail.runs(progress(), afterCut == null ? UNKNOWN : afterCut.reach());
    }

    Fates forecast(@Nullable DiskView afterCut) {
        return afterCut == null
                ? Fates.of(List.of(), progress(), 0, UNKNOWN)
                : Fates.of(commits, progress(), afterCut.redo(), afterCut.reach());
    }

    List<Frame.Latency> takeLatencies() {
        return history.takeLatencies();
    }

    /** The switches as the next start would find them. */
    Map<String, String> settings() {
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : Switch.NAMES) {
            String inForce = engine == null ? "" : engine.settings().show(name);
            values.put(name, server.settings().getOrDefault(name, inForce));
        }
        return values;
    }

    private Progress progress() {
        return engine == null ? Progress.ALL_ON_DISK : Progress.of(engine);
    }
}
