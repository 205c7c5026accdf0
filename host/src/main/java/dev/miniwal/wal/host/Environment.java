package dev.miniwal.wal.host;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * The world that an engine is given.
 *
 * @param clock the time of day, which is written into records; timers use the scheduler's clock instead
 * @param random must be safe for many threads, unless the scheduler runs one at a time
 */
public record Environment(Scheduler scheduler, InstantSource clock, RandomGenerator random) {
    private static final Instant SEEDED_EPOCH = Instant.parse("2026-01-01T00:00:00Z");

    /** Real threads, the real clock and fresh randomness. */
    public static Environment system() {
        return new Environment(Scheduler.system(), InstantSource.system(), new Random());
    }

    /**
     * A world that the seed decides entirely. One thread runs at a time, in virtual time, and a deadlock is an
     * exception. The calling thread takes part; every other must come from {@link Scheduler#start}.
     */
    public static Environment seeded(long seed) {
        Scheduler scheduler = new SeededScheduler(seed);
        return new Environment(scheduler, () -> SEEDED_EPOCH.plusNanos(scheduler.nanoTime()), new Random(seed));
    }
}
