package dev.miniwal.testkit.spi.explore;

import dev.miniwal.testkit.spi.step.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Plays the shrinker's candidates, each once, and those that it is likely to want next on other cores. What is spent
 * counts only those that it did want, so the result does not depend on the machine.
 */
final class Attempts implements AutoCloseable {
    /** How many are played ahead. */
    static final int AHEAD = 3;

    private final ExecutorService pool = Executors.newFixedThreadPool(
            Math.min(AHEAD + 1, 2 * Runtime.getRuntime().availableProcessors()));
    private final Map<List<Step>, CompletableFuture<Optional<Finding>>> begun = new HashMap<>();
    private final Map<List<Step>, Optional<Finding>> known = new HashMap<>();
    private long spent;

    void expect(List<Step> steps) {
        if (!known.containsKey(steps)) {
            begun.computeIfAbsent(steps, key -> CompletableFuture.supplyAsync(() -> Finding.replay(steps), pool));
        }
    }

    Optional<Finding> play(List<Step> steps) {
        return known.computeIfAbsent(steps, key -> {
            CompletableFuture<Optional<Finding>> ahead = begun.remove(steps);
            spent += steps.size();
            return ahead == null ? Finding.replay(steps) : ahead.join();
        });
    }

    /** What was expected will not be wanted after all. */
    void forgetExpected() {
        begun.values().forEach(attempt -> attempt.cancel(false));
        begun.clear();
    }

    /** In steps. */
    long spent() {
        return spent;
    }

    void charge(long steps) {
        spent += steps;
    }

    @Override
    public void close() {
        forgetExpected();
        pool.shutdown();
    }
}
