package dev.miniwal.lab.internal.fate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The commits of one data directory, and what each did to its tables. A recovery keeps a commit only if it gets past
 * the COMMIT record and the tables then hold what the commit left in them.
 *
 * <p>Reading the live database would change the run. So a commit's rows are learnt from the first trial that reaches
 * it, as all that has changed since the commits before. Commits that are first reached together share one change.
 */
public final class Promises {
    private final List<Commit> commits = new ArrayList<>();
    private final Map<Commit, Rows> changes = new HashMap<>();

    /** Those whose place in the log a later run has written over. */
    private final Set<Commit> overwritten = new HashSet<>();

    /** What the tables hold that none of the commits accounts for. */
    private Rows base = new Rows();

    /** How the tables were amiss in the latest trial. That is not the doing of the next commit. */
    private Rows amiss = new Rows();

    /** The ledger's judge repeats an old loss for ever, and no later crash is to blame for it. */
    private @Nullable String oldViolation;

    public void add(Commit commit) {
        commits.add(commit);
    }

    /** Notes that a run of the database has begun to write at a position. */
    public void overwriteFrom(long lsn) {
        commits.stream().filter(commit -> commit.endLsn > lsn).forEach(overwritten::add);
    }

    /** The same, for a copy of the directory. */
    public Promises copy() {
        Promises copy = new Promises();
        copy.commits.addAll(commits);
        copy.changes.putAll(changes);
        copy.overwritten.addAll(overwritten);
        copy.base = base;
        return copy;
    }

    /** Those of a backup of this directory, which has only the commits on its way through the archive. */
    public Promises along(TrialRecovery restore) {
        Promises copy = copy();
        copy.commits.removeIf(
                commit -> commit.endLsn > restore.fromLsn && !restore.commits.containsKey(commit.startLsn));
        Map<Long, Long> unknown = new LinkedHashMap<>(restore.commits);
        copy.commits.forEach(commit -> unknown.remove(commit.startLsn));
        unknown.forEach((start, end) -> {
            Commit commit = new Commit("the archive", start, end);
            commit.tell(Commit.Told.UNKNOWN);
            copy.add(commit);
        });
        return copy;
    }

    public boolean hasAny() {
        return !commits.isEmpty();
    }

    public boolean hasUnlearnt() {
        return commits.stream().anyMatch(commit -> !changes.containsKey(commit) && !overwritten.contains(commit));
    }

    /** Takes the rows of the commits that a trial is the first to reach. */
    public void learn(TrialRecovery trial) {
        List<Commit> news = commits.stream()
                .filter(commit -> isReached(commit, trial) && !changes.containsKey(commit))
                .toList();
        if (!news.isEmpty() && trial.unreadable.isEmpty() && cutInTwo(trial).isEmpty()) {
            Rows change = difference(trial);
            change.counts().entrySet().removeAll(amiss.counts().entrySet());
            news.forEach(commit -> changes.put(commit, change));
        }
    }

    /** {@code isCut} says whether the trial follows a cut of its own, and {@code endReason} which check ends its log. */
    public Fates judge(TrialRecovery trial, Progress progress, boolean isCut, String endReason) {
        if (trial.refusal != null) {
            return Fates.of(trial.refusal, List.of(), newestFirst(commit -> fate(commit, Fates.End.STRANDED, "")));
        }
        learn(trial);
        amiss = difference(trial);
        Rows strays = amiss.copy();
        Set<Rows> undone = blame(trial, strays);
        Wording wording = new Wording(trial, progress, isCut, endReason);
        List<Fates.Fate> fates = newestFirst(commit -> {
            Rows change = changes.get(commit);
            if (!isReached(commit, trial)) {
                return fate(commit, Fates.End.LOST, wording.notReached(commit, overwritten.contains(commit)));
            } else if (change == null) {
                return fate(commit, Fates.End.LOST, "The log has it, but a table cannot be read to confirm it.");
            }
            return undone.contains(change)
                    ? fate(commit, Fates.End.LOST, wording.undone(commit, change))
                    : fate(commit, Fates.End.KEPT, wording.kept(commit));
        });
        List<String> faults = new ArrayList<>(trial.unreadable.isEmpty() ? Wording.strays(strays) : trial.unreadable);
        if (trial.violation != null && !trial.violation.equals(oldViolation)) {
            faults.add("The contract is broken: " + trial.violation + ".");
        }
        return Fates.of(null, faults, fates);
    }

    /** The recovery of a trial has really happened, so what it lost is gone and what it left is the new start. */
    public void settle(TrialRecovery trial) {
        if (trial.refusal == null) {
            Set<Rows> undone = blame(trial, difference(trial));
            commits.removeIf(commit -> !isReached(commit, trial) || undone.contains(changes.get(commit)));
            changes.keySet().retainAll(new HashSet<>(commits));
            overwritten.clear();
            base = trial.rows.copy();
            changesOf(commit -> true).forEach(change -> base.add(change, -1));
            amiss = new Rows();
            oldViolation = trial.violation;
        }
    }

    private boolean isReached(Commit commit, TrialRecovery trial) {
        return trial.reaches(commit.endLsn) && !overwritten.contains(commit);
    }

    /** What the tables hold, less what they should. */
    private Rows difference(TrialRecovery trial) {
        Rows difference = trial.rows.copy();
        difference.add(base, -1);
        wholeChanges(trial).forEach(change -> difference.add(change, -1));
        // Nothing is known of the states between commits that share a change.
        for (Rows change : cutInTwo(trial)) {
            Set<String> tables = change.tables();
            difference
                    .counts()
                    .entrySet()
                    .removeIf(row -> row.getValue() > 0
                            ? tables.contains(row.getKey().table())
                            : change.count(row.getKey()) < 0);
        }
        return difference;
    }

    /** The changes that a difference shows to be missing, whole or in part. It is left with what they do not explain. */
    private Set<Rows> blame(TrialRecovery trial, Rows difference) {
        Set<Rows> undone = new HashSet<>();
        for (Rows change : wholeChanges(trial)) {
            List<Rows.Key> missing = change.counts().keySet().stream()
                    .filter(key -> Integer.signum(difference.count(key)) == -Integer.signum(change.count(key)))
                    .toList();
            // The rows that it replaced may be missing as well, if the commits that wrote them are lost too.
            if (!missing.isEmpty() && isWhole(change, missing)) {
                difference.add(change, 1);
            } else {
                missing.forEach(difference.counts()::remove);
            }
            if (!missing.isEmpty()) {
                undone.add(change);
            }
        }
        return undone;
    }

    private static boolean isWhole(Rows change, List<Rows.Key> missing) {
        long added =
                change.counts().values().stream().filter(count -> count > 0).count();
        return added == 0
                ? missing.size() == change.counts().size()
                : missing.stream().filter(key -> change.count(key) > 0).count() == added;
    }

    private Set<Rows> wholeChanges(TrialRecovery trial) {
        Set<Rows> whole = changesOf(commit -> isReached(commit, trial));
        whole.removeAll(cutInTwo(trial));
        return whole;
    }

    /** The changes of which a trial reaches some commits, and not all. */
    private Set<Rows> cutInTwo(TrialRecovery trial) {
        Set<Rows> both = changesOf(commit -> isReached(commit, trial));
        both.retainAll(changesOf(commit -> !isReached(commit, trial)));
        return both;
    }

    /** Newest first. */
    private Set<Rows> changesOf(Predicate<Commit> wanted) {
        Set<Rows> found = new LinkedHashSet<>();
        for (Commit commit : newestFirst(commit -> commit)) {
            if (wanted.test(commit) && changes.containsKey(commit)) {
                found.add(changes.get(commit));
            }
        }
        return found;
    }

    private <T> List<T> newestFirst(Function<Commit, T> view) {
        List<Commit> reversed = new ArrayList<>(commits);
        Collections.reverse(reversed);
        return reversed.stream().map(view).toList();
    }

    private static Fates.Fate fate(Commit commit, Fates.End end, String why) {
        return new Fates.Fate(commit.owner, commit.startLsn, commit.told, end, why);
    }
}
