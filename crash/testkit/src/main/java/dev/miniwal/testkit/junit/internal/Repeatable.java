package dev.miniwal.testkit.junit.internal;

import dev.miniwal.database.Database;
import dev.miniwal.host.spi.OptionalWork;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.time.InstantSource;
import java.util.Random;

/**
 * Makes a database touch its disk only when a statement asks it to, so that the same statements give the same
 * operations. A seeded scheduler would too, but neither a JDBC client nor a user's thread can run on one.
 *
 * <p>It is the system's scheduler, except that it skips what is {@link OptionalWork}: the WAL writer's work.
 */
public final class Repeatable implements Scheduler {
    private static final Scheduler SYSTEM = Scheduler.system();

    private Repeatable() {}

    public static void configure(Database.Builder builder, long seed) {
        builder.environment(new Environment(new Repeatable(), InstantSource.system(), new Random(seed)))
                .set("wal_preallocate", "off")
                .set("checkpoint_timeout", "1d");
    }

    @Override
    public Thread start(String name, Runnable body) {
        return SYSTEM.start(name, body instanceof OptionalWork ? () -> {} : body);
    }

    @Override
    public long nanoTime() {
        return SYSTEM.nanoTime();
    }

    @Override
    public void join(Thread thread) {
        SYSTEM.join(thread);
    }

    @Override
    public void park(long timeoutNanos) {
        SYSTEM.park(timeoutNanos);
    }

    @Override
    public void unpark(Thread thread) {
        SYSTEM.unpark(thread);
    }

    @Override
    public void spin(int attempt) {
        SYSTEM.spin(attempt);
    }

    @Override
    public void switchPoint() {
        SYSTEM.switchPoint();
    }
}
