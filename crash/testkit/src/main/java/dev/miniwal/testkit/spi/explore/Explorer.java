package dev.miniwal.testkit.spi.explore;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Plays generated runs on every core, until one breaks the contract or there have been enough. Results are taken in the
 * order of the runs, so a seed gives the same first finding however many cores there are.
 */
public final class Explorer {
    /** For all the shrinking of one finding, in steps played. The search for substitutes counts too. */
    private static final int BUDGET = 25_000;

    private static final int STEPS_IN_A_STATE = 15;

    private final long seed;
    private final Map<String, String> overrides;
    private final int threads;

    /**
     * How far an exploration has come.
     *
     * @param reached how often each path worth counting was taken
     */
    public record Totals(long runs, long states, SortedMap<String, Long> reached, Optional<Finding> finding) {
        private Totals plus(Generator.Result run) {
            SortedMap<String, Long> sum = new TreeMap<>(reached);
            run.tally().forEach((what, times) -> sum.merge(what, times, Long::sum));
            long more = Objects.requireNonNullElse(sum.remove(Generator.STATES), 0L);
            return new Totals(runs + 1, states + more, sum, run.finding());
        }
    }

    /** {@code overrides} are settings that win over the generator's. */
    public Explorer(long seed, Map<String, String> overrides, int threads) {
        this.seed = seed;
        this.overrides = overrides;
        this.threads = threads;
    }

    /** {@code goOn} is asked after each run, on the calling thread. */
    public Totals explore(Predicate<Totals> goOn) {
        SplittableRandom seeds = new SplittableRandom(seed);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        Deque<CompletableFuture<Generator.Result>> pending = new ArrayDeque<>();
        Totals totals = new Totals(0, 0, new TreeMap<>(), Optional.empty());
        try {
            do {
                // Some runs are longer than others, and no core should idle while the oldest finishes.
                while (pending.size() < 3 * threads) {
                    long next = seeds.nextLong();
                    pending.add(CompletableFuture.supplyAsync(() -> Generator.run(next, overrides), pool));
                }
                totals = totals.plus(pending.remove().join());
            } while (totals.finding().isEmpty() && goOn.test(totals));
            return totals;
        } finally {
            pending.forEach(run -> run.cancel(false));
            pool.shutdown();
        }
    }

    /**
     * A finding that owes much to luck stays long, however it is cut. Then more are looked for while the budget lasts, and the shortest
     * wins. {@code progress} is shown the one in hand.
     */
    public Finding shrink(Finding found, Consumer<Finding> progress) {
        try (Attempts attempts = new Attempts()) {
            Finding best = Shrinker.shrink(found, attempts, BUDGET, true, progress);
            // A substitute is of no use without the means to shrink it.
            long searching = BUDGET - Shrinker.BUDGET / 2;
            for (int i = 1; attempts.spent() < searching && best.steps().size() > Shrinker.SHORT_ENOUGH; i++) {
                Totals search = new Explorer(~seed + i, overrides, threads)
                        .explore(totals -> attempts.spent() + STEPS_IN_A_STATE * totals.states() < searching);
                attempts.charge(STEPS_IN_A_STATE * (search.states() + 1));
                Optional<Finding> other = search.finding()
                        .map(substitute -> Shrinker.shrink(substitute, attempts, BUDGET, true, progress));
                if (other.isPresent()
                        && other.get().steps().size() < best.steps().size()) {
                    best = other.get();
                }
            }
            return best.steps().size() > Shrinker.SHORT_ENOUGH
                    ? Shrinker.shrink(best, attempts, BUDGET, false, progress)
                    : best;
        }
    }
}
