package dev.miniwal.testkit.spi.scenario;

import dev.miniwal.testkit.internal.contract.Commit;
import dev.miniwal.testkit.internal.contract.Violation;
import dev.miniwal.testkit.spi.explain.Cut;
import dev.miniwal.testkit.spi.explain.Explanation;
import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.stage.Journal;
import dev.miniwal.testkit.spi.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Says why the contract broke: what a client had been told, what replay left out, and what the disk took away. */
public final class Story {
    private Story() {}

    /** Nothing for a failure that is no finding, or on which the journal sheds no light. */
    public static List<String> of(Failure failure, Stage stage) {
        if (failure.kind() == Failure.Kind.MISTAKE || failure.kind() == Failure.Kind.STUCK) {
            return List.of();
        }
        Journal journal = stage.journal();
        List<String> lines = new ArrayList<>();
        Optional<Commit> commit = failure.violation().map(Violation::commit);
        Optional<Journal.Receipt> receipt = commit.flatMap(journal::receiptOf);
        receipt.ifPresent(found -> lines.add(
                "Commit " + commit.orElseThrow().number() + " returned after disk operation #" + found.operation()
                        + ". Its record was at " + found.record() + ", in " + found.segment() + "."));
        // The commit that should have written a wrong row is seldom the one at fault.
        receipt.filter(found -> failure.violation().orElseThrow().kind() != Violation.Kind.WRONG_ROWS)
                .ifPresent(found -> lines.addAll(ReplayStory.ofSkipped(found, journal.recoveries())));
        lines.addAll(ReplayStory.ofPageAhead(
                journal.recoveries(), stage.world().disk().trace()));
        boolean explained = lines.size() > (receipt.isPresent() ? 1 : 0);
        List<Cut> cuts = NeededLosses.of(failure, stage);
        for (int i = 0; i < cuts.size(); i++) {
            Cut cut = cuts.get(i);
            if (cuts.size() > 1 && !cut.losses().isEmpty()) {
                lines.add("At cut " + (i + 1) + " of " + cuts.size() + ":");
            }
            lines.addAll(Explanation.of(receipt.map(found -> narrow(cut, found)).orElse(cut)));
        }
        boolean needsNoLoss = cuts.stream().allMatch(cut -> cut.losses().isEmpty());
        if (needsNoLoss && !explained) {
            List<String> likely =
                    ReplayStory.ofStateAhead(journal, stage.world().disk().trace());
            likely = likely.isEmpty() && failure.kind() != Failure.Kind.ERROR
                    ? ReplayStory.ofOvertaken(journal)
                    : likely;
            lines.addAll(likely);
            explained = !likely.isEmpty();
        }
        if (needsNoLoss && failure.kind() != Failure.Kind.ERROR) {
            lines.add("It needs no loss from the disk"
                    + (explained ? "." : ", so the cause is in what was written or read, and not in a late sync."));
        }
        if (commit.isPresent() && !explained) {
            journal.replayedTo().ifPresent(end -> lines.add("The last recovery replayed the log up to " + end + "."));
        }
        return lines;
    }

    /** If the cut took something of the commit's own segment from before it returned, the other losses are noise. */
    private static Cut narrow(Cut cut, Journal.Receipt receipt) {
        Cut own = cut.only(lost -> lost.number() <= receipt.operation()
                && Objects.requireNonNullElse(lost.target(), lost.path()).endsWith("/" + receipt.segment()));
        return own.losses().isEmpty() ? cut : own;
    }
}
