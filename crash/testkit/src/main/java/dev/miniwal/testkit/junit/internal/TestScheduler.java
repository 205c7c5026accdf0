package dev.miniwal.testkit.junit.internal;

import dev.miniwal.database.Database;
import dev.miniwal.database.spi.StatementListener;
import dev.miniwal.host.spi.OptionalWork;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.host.Scheduler;
import java.time.InstantSource;
import java.util.Random;

/**
 * The system's scheduler, for the database of a crash test. Unless it is asked for, it skips what is {@link OptionalWork},
 * the WAL writer's work. Then the disk is touched only when a statement needs it, and a cut can be replayed by its number.
 */
public final class TestScheduler implements Scheduler, StatementListener {
    private static final Scheduler SYSTEM = Scheduler.system();

    private final boolean walWriter;
    private final StatementListener listener;

    private TestScheduler(boolean walWriter, StatementListener listener) {
        this.walWriter = walWriter;
        this.listener = listener;
    }

    public static void configure(Database.Builder builder, long seed, boolean walWriter, StatementListener listener) {
        builder.environment(new Environment(
                        new TestScheduler(walWriter, listener), InstantSource.system(), new Random(seed)))
                .set("wal_preallocate", "off")
                .set("checkpoint_timeout", "1d");
    }

    @Override
    public Thread start(String name, Runnable body) {
        return SYSTEM.start(name, body instanceof OptionalWork && !walWriter ? () -> {} : body);
    }

    @Override
    public void starting(String sql) {
        listener.starting(sql);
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
