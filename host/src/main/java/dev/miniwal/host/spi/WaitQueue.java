package dev.miniwal.host.spi;

import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Threads that wait for a condition. Whoever may have made it true calls {@link #wakeAll()}. */
public final class WaitQueue {
    private final Scheduler scheduler;
    private final Fuse fuse;
    private final List<Thread> waiters = new ArrayList<>();

    WaitQueue(Scheduler scheduler, Fuse fuse) {
        this.scheduler = scheduler;
        this.fuse = fuse;
    }

    /**
     * Waits until the condition holds. It is tested with no lock held, and an interrupt does not end the wait.
     *
     * @throws EngineStoppedException if the engine stops first
     */
    public void await(BooleanSupplier condition) {
        await(condition, Scheduler.FOREVER);
    }

    /** Waits like {@link #await(BooleanSupplier)}, and returns false if the timeout comes first. */
    public boolean await(BooleanSupplier condition, long timeoutNanos) {
        long start = scheduler.nanoTime();
        synchronized (waiters) {
            waiters.add(Thread.currentThread());
        }
        try {
            while (!condition.getAsBoolean()) {
                long waited = timeoutNanos == Scheduler.FOREVER ? 0 : scheduler.nanoTime() - start;
                if (waited >= timeoutNanos) {
                    return false;
                }
                fuse.park(timeoutNanos - waited);
            }
            return true;
        } finally {
            synchronized (waiters) {
                waiters.remove(Thread.currentThread());
            }
        }
    }

    /** Makes every waiter test its condition again. */
    public void wakeAll() {
        synchronized (waiters) {
            // By index, since an iterator would allocate on the commit path.
            for (int i = 0; i < waiters.size(); i++) {
                scheduler.unpark(waiters.get(i));
            }
        }
    }
}
