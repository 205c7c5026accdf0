package dev.miniwal.lab.internal.view;

import dev.miniwal.lab.internal.fate.Fates;
import dev.miniwal.lab.internal.fate.Progress;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.testkit.spi.scenario.Story;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.step.CheckDamage;
import dev.miniwal.testkit.spi.step.DamageSteps;
import dev.miniwal.testkit.spi.step.FileSteps;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.OnConnection;
import dev.miniwal.testkit.spi.step.Outcome;
import dev.miniwal.testkit.spi.step.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a {@link Frame} of a stage after each of its steps. Only the stage's thread may use it. */
public final class Camera {
    /** Damage, an I/O error and an engine that has stopped are no mistakes in a user's SQL. */
    private static final Pattern TROUBLE = Pattern.compile("\\((XX...|58...|57P0.|08007)\\)$");

    private final Stage stage;
    private final Map<String, Watched> machines = new HashMap<>();
    private final Set<Failure> failuresShown = new HashSet<>();
    /** What is kept for each machine: its directories by name, and how much of its disk's trace has been shown. */
    private static final class Watched {
        final Trials trials;
        final Map<String, Site> sites = new HashMap<>();
        final Map<String, Forecaster> forecasters = new HashMap<>();
        int operationsSeen;

        Watched(Stage stage) {
            trials = new Trials(stage);
        }
    }

    public Camera(Stage stage) {
        this.stage = stage;

        site().listen(null, EngineView.State.NOT_STARTED);
    }

    private Watched machine() {
        return machines.computeIfAbsent(stage.machine(), name -> new Watched(stage));
    }

    private Site site() {
        return machine().sites.computeIfAbsent(stage.directoryName(), name -> new Site(stage, forecaster()));
    }

    private Forecaster forecaster() {
        return machine().forecasters.computeIfAbsent(stage.directoryName(), name -> new Forecaster());
    }

    public Frame take(Verdict verdict) {
        Step step = verdict.entry().step();
        String directory = stage.directoryName();
        Forks forks = Forks.of(stage.world().disk(), directory);
        List<Operation> operations = takeOperations();
        Site site = site();
        Frame.Recovery recovery = site.catchUp(verdict);
        EngineView engine = site.engine(forks.seen(), verdict.outcome());
        site.listen(forks.seen(), engine.state());
        if (step instanceof LedgerSteps.Create && verdict.outcome().failure() == null) {
            forecaster().noteLedger();
        }
        Progress progress = site.progress(forks.afterCut());
        Fates fates = forecaster().forecast(machine().trials, forks, engine.isUp(), progress);
        if (step instanceof FileSteps.Copy copy && verdict.outcome().failure() == null) {
            noteCopy(stage.world().path(copy.from()), stage.world().path(copy.to()));
        }
        StepView view = StepView.of(verdict, noteBreach(verdict), takeBackgroundFailures(engine.state()));
        return new Frame(
                view,
                directory,
                engine,
                forks.seen(),
                forks.afterCut(),
                renames(operations),
                site.tail(progress, engine.isUp()),
                fates,
                forecaster().harm(),
                recovery,
                site.takeLatencies(),
                Excerpt.of(operations, OperationView::of),
                site.settings(),
                site.pendingSettings(),
                !stage.mishaps().isCalm(),
                MachineView.of(stage, machines.size() > 1));
    }

    private List<Operation> takeOperations() {
        List<Operation> trace = stage.world().disk().trace();
        List<Operation> news = trace.subList(machine().operationsSeen, trace.size());
        machine().operationsSeen = trace.size();
        return news.stream().filter(OperationView::isWorthShowing).toList();
    }

    /** A copy of a data directory owes what the original does, whether it is made whole or a piece at a time. */
    private void noteCopy(Path from, Path to) {
        Map<String, Forecaster> forecasters = machine().forecasters;
        Forecaster original = forecasters.get(from.getName(0).toString());
        String copy = to.getName(0).toString();
        if (original != null
                && !copy.equals(stage.directoryName())
                && (to.getNameCount() == 1 || !forecasters.containsKey(copy))) {
            forecasters.put(copy, original.copy());
            machine().sites.remove(copy);
        }
    }

    /** Returns why a step broke the contract or failed to start the database, as the terminal tells it. */
    private List<String> noteBreach(Verdict verdict) {
        Failure failure = verdict.outcome().surprise().orElse(null);
        if (failure == null) {
            return List.of();
        }
        String words = String.join(" ", verdict.outcome().lines()).replaceAll("(ERROR|BROKEN): ", "");
        boolean isBreach = switch (failure.kind()) {
            case BROKEN -> true;
            case NO_RECOVERY -> verdict.derailed();
            case ERROR ->
                verdict.derailed()
                        && (TROUBLE.matcher(words).find()
                                || readsLedger(verdict.entry().step()));
            case EXCUSED, MISTAKE, STUCK -> false;
        };
        if (isBreach) {
            forecaster().noteHarm("The contract is broken: " + words + ".");
        }
        return isBreach || failure.kind() == Failure.Kind.NO_RECOVERY ? Story.of(failure, stage) : List.of();
    }

    private boolean readsLedger(Step step) {
        return step instanceof CheckDamage
                || step instanceof DamageSteps.CheckSalvage
                || (forecaster().hasLedger()
                        && (step instanceof LedgerSteps.Check
                                || (step instanceof OnConnection on && on.work() instanceof LedgerSteps.Post)));
    }

    /** That a crash ends all work is no news. */
    private List<String> takeBackgroundFailures(EngineView.State state) {
        boolean hasCrashed = state == EngineView.State.KILLED || state == EngineView.State.POWER_CUT;
        List<String> lines = new ArrayList<>();
        stage.server().unseenFailures().forEach((name, failure) -> {
            if (failuresShown.add(failure) && !(hasCrashed && failure.kind() == Failure.Kind.EXCUSED)) {
                lines.add(name + " failed in the background: "
                        + String.join(" ", Outcome.of(failure).lines()));
            }
        });
        return lines;
    }

    /** From each new name to the one before it. */
    private Map<String, String> renames(List<Operation> operations) {
        Map<String, String> renames = new LinkedHashMap<>();
        for (Operation operation : operations) {
            if (operation.kind() == Operation.Kind.RENAME) {
                renames.put(lastName(operation.target()), lastName(operation.path()));
            } else if (operation.kind() == Operation.Kind.POWER_CUT) {
                stage.world().disk().dropped().stream()
                        .map(Loss::operation)
                        .filter(undone -> undone.kind() == Operation.Kind.RENAME)
                        .forEach(undone -> renames.put(lastName(undone.path()), lastName(undone.target())));
            }
        }
        return renames;
    }

    private static String lastName(@Nullable String path) {
        return path == null ? "" : path.substring(path.lastIndexOf('/') + 1);
    }
}
