package dev.miniwal.testkit.spi.explore;

import dev.miniwal.testkit.spi.stage.Failure;
import dev.miniwal.testkit.spi.step.FaultSteps;
import dev.miniwal.testkit.spi.step.LedgerSteps;
import dev.miniwal.testkit.spi.step.ServerSteps;
import dev.miniwal.testkit.spi.step.SetupSteps;
import dev.miniwal.testkit.spi.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Takes steps out of a finding, and makes the rest plainer, for as long as it fails for the same reason.
 *
 * <p>Taking a step out changes how the threads interleave and what a cut leaves, so a good candidate may need another
 * seed. The more the finding owes to luck, the more seeds each candidate gets.
 */
final class Shrinker {
    static final int SHORT_ENOUGH = 15;

    /** Counted in steps played and not in time, so that the result does not depend on the machine. */
    static final int BUDGET = 12_000;

    /** A finding that is still this long after so many steps owes too much to luck, and another is cheaper to find. */
    private static final int HOPELESS_SIZE = 35;

    private static final int FIRST_LOOK = 3_500;

    private static final int FEWEST_SEEDS = 5;
    private static final int MOST_SEEDS = 40;

    private final Attempts attempts;
    private final long budget;
    private final long firstLook;
    private final String reason;
    private final Consumer<Finding> progress;
    private Finding best;

    private int seedsPerCandidate = 1;

    private Shrinker(Finding finding, Attempts attempts, long limit, boolean mayGiveUp, Consumer<Finding> progress) {
        this.attempts = attempts;
        this.firstLook = mayGiveUp ? attempts.spent() + FIRST_LOOK : limit;
        this.budget = Math.min(limit, attempts.spent() + BUDGET);
        this.reason = finding.reason();
        this.progress = progress;
        this.best = finding;
    }

    /** {@code progress} is shown the best so far after each attempt. */
    static Finding shrink(Finding finding, Consumer<Finding> progress) {
        try (Attempts attempts = new Attempts()) {
            return shrink(finding, attempts, BUDGET, false, progress);
        }
    }

    /** It stops early if the attempts reach a limit on their steps. */
    static Finding shrink(
            Finding finding, Attempts attempts, long limit, boolean mayGiveUp, Consumer<Finding> progress) {
        Shrinker shrinker = new Shrinker(finding, attempts, limit, mayGiveUp, progress);
        shrinker.dropEarlyLives();
        shrinker.reduce();
        for (int before = Integer.MAX_VALUE;
                shrinker.size() < before && shrinker.size() > SHORT_ENOUGH && shrinker.canGoOn(); ) {
            before = shrinker.size();
            shrinker.measureLuck();
            shrinker.reduce();
        }
        return shrinker.best;
    }

    /** The cause mostly lies in the last few lives of the database, and short candidates are cheap to try often. */
    private void dropEarlyLives() {
        List<Step> steps = best.steps();
        // Every life needs the ledger, and the slot if there is one.
        int start = Math.max(steps.indexOf(new LedgerSteps.Create()), steps.indexOf(Shipping.CREATE_SLOT)) + 1;
        seedsPerCandidate = MOST_SEEDS;
        for (int cut = steps.size() - 2, lives = 0; cut > start && lives < 3; cut--) {
            if (steps.get(cut) instanceof LedgerSteps.Check) {
                lives++;
                if (adopt(without(start, cut + 1))) {
                    break;
                }
            }
        }
        seedsPerCandidate = 1;
    }

    private void reduce() {
        for (List<Step> before = List.of(); !before.equals(best.steps()); ) {
            before = best.steps();
            for (int length = size() / 2; length > 0; length = length > 4 ? length / 2 : length - 1) {
                dropRunsOf(length);
            }
            dropCrashes();
            for (int i = 0; i < size(); i++) {
                simplify(i);
            }
        }
    }

    private void dropRunsOf(int length) {
        // The first step is the seed, and the last is the one that fails.
        int stride = length > 4 ? length / 2 : 1;
        for (int from = 1; from + length < size() && canGoOn(); ) {
            for (int next = from; next <= from + Attempts.AHEAD * stride && next + length < size(); next += stride) {
                attempts.expect(without(next, next + length));
            }
            if (!adopt(without(from, from + length))) {
                from += stride;
            }
        }
    }

    /** A crash can go only together with its recovery, and work that is needed may lie between them. */
    private void dropCrashes() {
        for (int crash = size() - 1; crash > 0; crash--) {
            List<Step> steps = new ArrayList<>(best.steps());
            if (crash < steps.size() && FaultSteps.isFatal(steps.remove(crash))) {
                List<Step> later = steps.subList(crash, steps.size());
                if (later.remove(new ServerSteps.Start(true))) {
                    adopt(steps);
                }
            }
        }
    }

    private void simplify(int index) {
        for (Step plainer : Plainer.than(best.steps().get(index))) {
            List<Step> candidate = new ArrayList<>(best.steps());
            candidate.set(index, plainer);
            if (adopt(candidate)) {
                return;
            }
        }
    }

    private void measureLuck() {
        List<List<Step>> reseeded = IntStream.rangeClosed(1, MOST_SEEDS / 2)
                .mapToObj(seed -> reseeded(best.steps(), seed))
                .toList();
        reseeded.forEach(attempts::expect);
        long hits = reseeded.stream()
                .filter(steps -> attempt(steps).filter(this::isTheSame).isPresent())
                .count();
        seedsPerCandidate = (int) Math.max(FEWEST_SEEDS, MOST_SEEDS / Math.max(1, hits));
    }

    private boolean adopt(List<Step> candidate) {
        for (int tries = 0; tries < seedsPerCandidate && canGoOn(); tries++) {
            // The first try shows whether the candidate makes sense at all.
            for (int next = tries; tries > 0 && next <= tries + Attempts.AHEAD && next < seedsPerCandidate; next++) {
                attempts.expect(variant(candidate, next));
            }
            Optional<Finding> found = attempt(variant(candidate, tries));
            if (found.filter(this::isTheSame).isPresent()) {
                best = found.get();
                attempts.forgetExpected();
                return true;
            } else if (found.filter(Shrinker::isNonsense).isPresent()) {
                return false;
            }
        }
        return false;
    }

    private boolean canGoOn() {
        return attempts.spent() < (size() > HOPELESS_SIZE ? Math.min(firstLook, budget) : budget);
    }

    private Optional<Finding> attempt(List<Step> steps) {
        progress.accept(best);
        return attempts.play(steps);
    }

    private boolean isTheSame(Finding found) {
        return found.reason().equals(reason) && found.hasLedger() == best.hasLedger();
    }

    /** A step that the others needed is gone, and no seed will help. */
    private static boolean isNonsense(Finding found) {
        return found.failure().kind() == Failure.Kind.MISTAKE
                || found.failure().kind() == Failure.Kind.STUCK
                || !found.hasLedger();
    }

    private static List<Step> reseeded(List<Step> steps, long seed) {
        List<Step> copy = new ArrayList<>(steps);
        copy.set(0, new SetupSteps.Seed(seed));
        return copy;
    }

    /** With another seed, a crash at the nth operation may have to move a little, to strike at the same point. */
    private static List<Step> variant(List<Step> steps, int number) {
        Dice dice = new Dice(31L * steps.toString().hashCode() + number);
        return number == 0
                ? steps
                : reseeded(steps, dice.between(1, 9999)).stream()
                        .map(step -> step instanceof FaultSteps.CutPower cut && dice.oneIn(2)
                                ? new FaultSteps.CutPower(cut.timing().shifted(dice.between(-2, 2)), cut.survival())
                                : step)
                        .toList();
    }

    private List<Step> without(int from, int to) {
        List<Step> copy = new ArrayList<>(best.steps());
        copy.subList(from, to).clear();
        return copy;
    }

    private int size() {
        return best.steps().size();
    }
}
