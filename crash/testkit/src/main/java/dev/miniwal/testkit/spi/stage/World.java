package dev.miniwal.testkit.spi.stage;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** One machine's simulated disk, and the virtual time that all machines share. */
public final class World {
    /** How long a step waits, in virtual time, before it gives up. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final long FIRST_POLL_NANOS = 1_000_000;

    private final Setup setup;
    private final SimDisk disk;
    private final Environment environment;
    private final Crew crew;
    private final Remembered memory;

    World(Setup setup, SimDisk disk) {
        this.setup = setup;
        this.disk = disk;
        this.environment = Environment.seeded(setup.seed());
        this.crew = new Crew(scheduler());
        this.memory = new Remembered();
        disk.beforeEachOperation(scheduler()::sleep);
    }

    /** Another machine in the same time. */
    World(World first, int number) {
        this.setup = first.setup;
        this.disk = SimDisk.create(setup.seed() + number, setup.profile());
        this.environment = first.environment;
        this.crew = first.crew;
        this.memory = first.memory;
        disk.beforeEachOperation(scheduler()::sleep);
    }

    Remembered memory() {
        return memory;
    }

    public Setup setup() {
        return setup;
    }

    public SimDisk disk() {
        return disk;
    }

    Environment environment() {
        return environment;
    }

    Crew crew() {
        return crew;
    }

    public Scheduler scheduler() {
        return environment.scheduler();
    }

    /** Every path that a scenario names comes through here, so none is ever a real one. */
    public Path path(String name) {
        return disk.root().resolve(memory.fillIn(name)).normalize();
    }

    /** Lets the other threads run until the condition holds, and says whether it came in time. */
    public boolean await(BooleanSupplier condition) {
        return await(condition, PATIENCE);
    }

    public boolean await(BooleanSupplier condition, Duration patience) {
        return await(condition, FIRST_POLL_NANOS, patience);
    }

    boolean await(BooleanSupplier condition, long firstPauseNanos, Duration patience) {
        long deadline = scheduler().nanoTime() + patience.toNanos();
        for (long pause = firstPauseNanos; !condition.getAsBoolean(); pause += pause / 4) {
            long left = deadline - scheduler().nanoTime();
            if (left <= 0) {
                return false;
            }
            scheduler().park(Math.min(pause, left));
        }
        return true;
    }
}
