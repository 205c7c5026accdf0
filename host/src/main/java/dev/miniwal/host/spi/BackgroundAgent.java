package dev.miniwal.host.spi;

import dev.miniwal.wal.host.Scheduler;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/** A duty cycle: {@link #doWork()} does a little, and is called again at once for as long as it reports work. */
public abstract class BackgroundAgent implements Agent, Runnable {
    private static final long ANNOUNCE_AGAIN_NANOS = 10_000_000;

    protected final Scheduler scheduler;
    protected final Fuse fuse;

    private final WaitQueue sleep;
    private volatile boolean woken;
    private volatile boolean stopping;
    private volatile @Nullable Thread thread;

    protected BackgroundAgent(Scheduler scheduler, Fuse fuse) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.sleep = fuse.newWaitQueue();
    }

    @Override
    public abstract int doWork();

    /** How long to rest after a round that found no work, unless woken. */
    protected abstract long idleNanos();

    /** Starts the thread, unless it has one. */
    public final void start() {
        if (thread == null) {
            thread = scheduler.start("miniwal " + roleName(), this);
        }
    }

    /** Cuts the current or next rest short. */
    public final void wake() {
        if (!woken) {
            woken = true;
            sleep.wakeAll();
        }
    }

    /** Ends the thread after its current round, and waits for that. */
    public final void stop() {
        stopping = true;
        sleep.wakeAll();
        if (thread != null) {
            scheduler.join(thread);
        }
    }

    protected final boolean isStopping() {
        return stopping;
    }

    /** Rests for at most so long. Being woken or stopped ends it early. */
    protected final void rest(long nanos) {
        sleep.await(() -> woken || stopping, nanos);
        woken = false;
    }

    // Agrona's own runner carries on after an exception, and blocks where the scheduler cannot see it.
    @Override
    public final void run() {
        try {
            while (!stopping) {
                if (doWork() == 0) {
                    // An agent that is never woken is idle, not deadlocked, and a test scheduler must not think so.
                    rest(Math.min(idleNanos(), Scheduler.FOREVER - 1));
                }
            }
        } catch (RuntimeException | Error e) {
            panic(e);
        }
    }

    /** Nobody waits for this thread's failure, so it stays until there is memory to announce it. */
    private void panic(Throwable failure) {
        do {
            try {
                fuse.panic(failure);
                return;
            } catch (OutOfMemoryError heapIsFull) {
                scheduler.park(ANNOUNCE_AGAIN_NANOS);
            }
        } while (!stopping);
    }
}
