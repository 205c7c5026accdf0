package dev.miniwal.lab.internal.view;

import dev.miniwal.lab.internal.fate.Fates;
import dev.miniwal.lab.internal.fate.Progress;
import dev.miniwal.lab.internal.fate.Promises;
import dev.miniwal.lab.internal.fate.TrialRecovery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what the next recovery of one data directory will give, and remembers the harm that the earlier ones did. */
final class Forecaster {
    private final List<String> harm = new ArrayList<>();
    private Promises promises = new Promises();

    /** The directory that this is a copy of, until it goes its own way. */
    private @Nullable Forecaster original;

    private @Nullable TrialRecovery trial;
    private Fates fates = Fates.NONE;
    private boolean hasLedger;
    private long commitsLost;

    /** That of a copy of the directory. */
    Forecaster copy() {
        Forecaster copy = new Forecaster();
        copy.promises = promises.copy();
        copy.original = original == null ? this : original;
        return copy;
    }

    Promises promises() {
        return promises;
    }

    void noteLedger() {
        hasLedger = true;
    }

    boolean hasLedger() {
        return hasLedger;
    }

    /** Tries a power cut if the database is up, and else a start from the disk as it is. */
    Fates forecast(Trials trials, Forks forks, boolean isUp, Progress progress) {
        if (!forks.hasDirectory()) {
            trial = null;
            fates = Fates.NONE;
            return fates;
        }
        DiskView view = isUp ? forks.afterCut() : forks.seen();
        TrialRecovery tried = trials.of(isUp ? forks.cut() : forks.killed(), view, hasLedger);
        if (original != null && forks.isBackup()) {
            promises = tried.settings().isPresent() ? original.promises.along(tried) : promises;
        } else if (forks.isBackup() && !promises.hasAny()) {
            // A standby's rows are its primary's affair.
            promises.settle(tried);
        } else if (isUp && promises.hasUnlearnt()) {
            // A kill loses least, so it shows best what a commit did.
            promises.learn(trials.of(forks.killed(), forks.seen(), hasLedger));
        }
        trial = tried;
        fates = promises.judge(
                tried,
                progress,
                isUp,
                view == null || view.reach().end() == null ? "" : view.reach().reason());
        return fates;
    }

    Optional<TrialRecovery> trial() {
        return Optional.ofNullable(trial);
    }

    /** The database has opened for work, so the last forecast has come true. Returns it. */
    Fates settle() {
        trial().ifPresent(promises::settle);
        original = null;
        commitsLost += fates.broken();
        fates.faults().forEach(this::noteHarm);
        // A fault that the trial met, such as a full disk, may not have struck the real start.
        return fates.refusal() == null ? fates : Fates.NONE;
    }

    Fates latest() {
        return fates;
    }

    void noteHarm(String words) {
        if (!harm.contains(words)) {
            harm.add(words);
        }
    }

    List<String> harm() {
        List<String> all = new ArrayList<>(harm);
        if (commitsLost > 0) {
            all.add(
                    0,
                    commitsLost + (commitsLost == 1 ? " acknowledged commit has" : " acknowledged commits have")
                            + " been lost.");
        }
        return all;
    }
}
