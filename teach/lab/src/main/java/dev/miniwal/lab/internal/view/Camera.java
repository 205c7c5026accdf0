package dev.miniwal.lab.internal.view;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.spi.scenario.Verdict;
import dev.miniwal.testkit.spi.stage.Stage;
import dev.miniwal.testkit.spi.step.ServerSteps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a {@link Frame} of a stage after each of its steps. Only the stage's thread may use it. */
public final class Camera {
    private final Stage stage;
    private final Map<String, Site> sites = new HashMap<>();
    private String directory = "data";
    private int operationsSeen;

    public Camera(Stage stage) {
        this.stage = stage;
        site().listen(null, EngineView.NOT_STARTED);
    }

    private Site site() {
        return sites.computeIfAbsent(directory, name -> new Site(stage));
    }

    public Frame take(Verdict verdict) {
        if (verdict.entry().step() instanceof ServerSteps.Use use) {
            directory = use.directory();
        }
        SimDisk disk = stage.world().disk();
        SimDisk cut = disk.fork();
        cut.cutPower(Survival.NOTHING);
        DiskView seen = DiskView.of(disk.fork().root().resolve(directory));
        DiskView afterCut = DiskView.of(cut.root().resolve(directory));

        List<Operation> trace = disk.trace();
        List<Operation> operations = trace.subList(operationsSeen, trace.size()).stream()
                .filter(OperationView::isWorthShowing)
                .toList();
        operationsSeen = trace.size();

        Site site = site();
        Frame.Recovery recovery = site.catchUp();
        EngineView engine = site.engine(seen, verdict.outcome());
        site.listen(seen, engine);
        return new Frame(
                StepView.of(verdict, stage),
                directory,
                engine,
                seen,
                afterCut,
                renames(operations),
                site.tail(afterCut),
                site.forecast(afterCut),
                recovery,
                site.takeLatencies(),
                Excerpt.of(operations, OperationView::of),
                site.settings(),
                !stage.mishaps().isCalm());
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
