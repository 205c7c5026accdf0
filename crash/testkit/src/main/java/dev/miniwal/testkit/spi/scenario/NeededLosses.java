package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.simdisk.model.Loss;
import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.spi.Fewest;
import dev.miniwal.simdisk.spi.Sparing;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Finds which losses a failure needs, by playing its steps again with the others given back. */
final class NeededLosses {
    private final Failure failure;
    private final Stage stage;

    private NeededLosses(Failure failure, Stage stage) {
        this.failure = failure;
        this.stage = stage;
    }

    /** The stage's cuts, each with only those. The failure is that of the stage's last step. */
    static List<Cut> of(Failure failure, Stage stage) {
        return new NeededLosses(failure, stage).find();
    }

    private List<Cut> find() {
        List<Cut> cuts = stage.journal().cuts();
        List<Cut> fewest = new ArrayList<>();
        // Giving back changes the numbers of all later operations, so each cut is searched with the others as they
        // were.
        for (int i = 0; i < cuts.size(); i++) {
            fewest.add(fewest(cuts.get(i), i == 0 ? 0 : cuts.get(i - 1).lastOperation()));
        }
        // Either of two cuts may be enough, and then neither seems to be needed.
        boolean noneLeft = fewest.stream().allMatch(cut -> cut.losses().isEmpty());
        return noneLeft && !fewest.equals(cuts) && !failsSparing(operation -> true) ? cuts : fewest;
    }

    private Cut fewest(Cut cut, long after) {
        List<Long> suspects = cut.losses().stream()
                .filter(loss -> loss.kind() != Loss.Kind.SYNC_FAILED)
                .map(loss -> loss.operation().number())
                .toList();
        List<Long> needed = suspects.isEmpty()
                ? suspects
                : Fewest.of(
                        suspects,
                        lost -> failsSparing(operation -> operation.number() > after
                                && operation.number() <= cut.lastOperation()
                                && !lost.contains(operation.number())));
        return cut.only(operation -> needed.contains(operation.number()) || !suspects.contains(operation.number()));
    }

    private boolean failsSparing(Predicate<Operation> spared) {
        return stage.playAgain(disk -> Sparing.spare(disk, spared))
                .filter(again -> again.lines().equals(failure.lines()))
                .isPresent();
    }
}
