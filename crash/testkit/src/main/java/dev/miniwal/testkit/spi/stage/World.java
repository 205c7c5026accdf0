package dev.miniwal.testkit.spi.stage;

import dev.miniwal.simdisk.SimDisk;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The simulated disk and the virtual time that all the databases of a stage share. */
public final class World {
    /** How long a step waits, in virtual time, before it gives up. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final long FIRST_POLL_NANOS = 1_000_000;

    private final Setup setup;
    private final SimDisk disk;
    private final Environment environment;
    private final Crew crew;

    World(Setup setup, SimDisk disk) {
        this.setup = setup;
        this.disk = disk;
        this.environment = Environment.seeded(setup.seed());
        this.crew = new Crew(scheduler());
        disk.beforeEachOperation(scheduler()::sleep);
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
        return disk.root().resolve(name).normalize();
    }

    /** Lets the other threads run until the condition holds, and says whether it came in time. */
    public boolean await(BooleanSupplier condition) {
        return await(condition, FIRST_POLL_NANOS);
    }

    boolean await(BooleanSupplier condition, long firstPauseNanos) {
        long deadline = scheduler().nanoTime() + PATIENCE.toNanos();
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
