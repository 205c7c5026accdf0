package dev.miniwal.testkit.spi.explore;

import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.testkit.internal.contract.Posting;
import dev.miniwal.testkit.spi.step.FaultSteps;
import dev.miniwal.testkit.spi.step.Grammar;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.OnConnection;
import dev.miniwal.testkit.spi.step.Step;
import java.util.ArrayList;
import java.util.List;

/** Steps that are easier to understand than a given one, and may do as well. Following them always comes to an end. */
final class Plainer {
    private static final List<Integer> ROUND_SIZES = List.of(100, 1000, 10_000);

    private Plainer() {}

    static List<Step> than(Step step) {
        List<Step> plainer = new ArrayList<>();
        if (step.equals(Shipping.START_BACKUP)) {
            plainer.add(Grammar.parse("admin> checkpoint"));
        } else if (step instanceof FaultSteps.CutPower cut) {
            if (cut.survival() == Survival.SEEDED) {
                plainer.add(new FaultSteps.CutPower(cut.timing(), Survival.NOTHING));
                plainer.add(new FaultSteps.CutPower(cut.timing(), Survival.EVERYTHING));
            } else if (cut.survival() == Survival.EVERYTHING) {
                plainer.add(new FaultSteps.Kill(cut.timing()));
            }
        } else if (step instanceof OnConnection on) {
            if (on.background()) {
                plainer.add(new OnConnection(on.connection(), on.work(), false));
            }
            if (on.work() instanceof LedgerSteps.Post post) {
                than(post.posting())
                        .forEach(posting -> plainer.add(
                                new OnConnection(on.connection(), new LedgerSteps.Post(posting), on.background())));
            }
        }
        return plainer;
    }

    private static List<Posting> than(Posting old) {
        List<Posting> plainer = new ArrayList<>();
        if (old.lastRow() > 1) {
            plainer.add(new Posting(old.owner(), old.kind(), 1, 1, old.bytes(), old.ending()));
        }
        if (old.ending() != Posting.Ending.COMMIT) {
            plainer.add(new Posting(
                    old.owner(), old.kind(), old.firstRow(), old.lastRow(), old.bytes(), Posting.Ending.COMMIT));
        }
        ROUND_SIZES.stream()
                .filter(bytes -> bytes < old.bytes())
                .forEach(bytes -> plainer.add(
                        new Posting(old.owner(), old.kind(), old.firstRow(), old.lastRow(), bytes, old.ending())));
        return plainer;
    }
}
