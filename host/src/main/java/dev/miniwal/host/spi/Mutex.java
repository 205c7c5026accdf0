package dev.miniwal.host.spi;

import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A lock that may be held across waits and file operations. It is not reentrant, not fair, and ignores interrupts. */
public final class Mutex {
    private final Scheduler scheduler;
    private final AtomicBoolean held = new AtomicBoolean();
    private final ArrayDeque<Thread> waiters = new ArrayDeque<>();

    /** The head of {@code waiters}, so that an uncontended unlock takes no monitor. */
    private volatile @Nullable Thread firstWaiter;

    public Mutex(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    public void lock() {
        scheduler.switchPoint();
        if (tryLock()) {
            return;
        }
        enqueue();
        try {
            while (!tryLock()) {
                scheduler.park(Scheduler.FOREVER);
            }
        } finally {
            dequeue();
        }
    }

    /** Takes the lock if it is free, and says whether it did. */
    public boolean tryLock() {
        return held.compareAndSet(false, true);
    }

    public void unlock() {
        held.set(false);
        Thread next = firstWaiter;
        if (next != null) {
            scheduler.unpark(next);
        }
    }

    private synchronized void enqueue() {
        waiters.add(Thread.currentThread());
        firstWaiter = waiters.peek();
    }

    private synchronized void dequeue() {
        waiters.remove(Thread.currentThread());
        firstWaiter = waiters.peek();
    }
}
