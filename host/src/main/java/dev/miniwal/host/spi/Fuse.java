package dev.miniwal.host.spi;

import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.WalListener;
import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether an engine still runs. The fuse blows once, when the engine closes, is abandoned or panics. From then on every
 * file operation and every {@link WaitQueue} fails, so that all its threads unwind and none changes the disk.
 */
public final class Fuse {
    private static final EventLog LOG = EventLog.of(Fuse.class);

    private final Scheduler scheduler;
    private final WalListener listener;
    private final List<Thread> sleepers = new ArrayList<>();
    private volatile boolean blown;
    private volatile boolean announcementOwed;

    // Why it blew: one of the two is set, once, before the flag.
    private @Nullable String purpose;
    private @Nullable Throwable cause;

    Fuse(Scheduler scheduler, WalListener listener) {
        this.scheduler = scheduler;
        this.listener = listener;
    }

    /** A queue whose waits end when the fuse blows. */
    public WaitQueue newWaitQueue() {
        return new WaitQueue(scheduler, this);
    }

    public boolean isBlown() {
        return blown;
    }

    /** Throws {@link EngineStoppedException}, with the first reason, if the fuse has blown. */
    public void check() {
        if (isBlown()) {
            throw stopped();
        }
    }

    /**
     * Stops the engine because memory and disk may now disagree in a way that only recovery can settle.
     *
     * @return the exception for the caller to throw
     * @throws OutOfMemoryError if the engine has stopped but that could not be announced; the next call tries again
     */
    public EngineStoppedException panic(Throwable failure) {
        // Nothing is allocated until the fuse has blown: the failure may be that the heap is full.
        if (blow(null, failure) || takeOwedAnnouncement()) {
            announcePanic();
        }
        return stopped();
    }

    /** Stops the engine on purpose, though its user did not ask for it just now and so must be told. */
    public EngineStoppedException giveNotice(String why) {
        if (blow(why, null)) {
            listener.panicked(stopped());
        }
        return stopped();
    }

    /** Stops the engine on purpose. */
    public void blow(String why) {
        blow(why, null);
    }

    private synchronized boolean blow(@Nullable String why, @Nullable Throwable failure) {
        if (blown) {
            return false;
        }
        purpose = why;
        cause = failure;
        blown = true;
        for (int i = 0; i < sleepers.size(); i++) {
            scheduler.unpark(sleepers.get(i));
        }
        return true;
    }

    private void announcePanic() {
        try {
            LOG.error("PANIC: {}", describeCause());
            listener.panicked(stopped());
        } catch (OutOfMemoryError e) {
            announcementOwed = true;
            throw e;
        }
    }

    private synchronized boolean takeOwedAnnouncement() {
        if (!announcementOwed) {
            return false;
        }
        announcementOwed = false;
        return true;
    }

    private EngineStoppedException stopped() {
        return new EngineStoppedException(
                purpose != null ? purpose : "the engine has stopped: " + describeCause(), cause);
    }

    private String describeCause() {
        if (cause instanceof OutOfMemoryError) {
            return "out of memory (" + cause.getMessage() + ")";
        }
        return cause instanceof WalException ? String.valueOf(cause.getMessage()) : String.valueOf(cause);
    }

    /** Parks, unless the fuse has blown, and wakes up if it blows. */
    void park(long timeoutNanos) {
        synchronized (this) {
            sleepers.add(Thread.currentThread());
        }
        try {
            check();
            scheduler.park(timeoutNanos);
        } finally {
            synchronized (this) {
                sleepers.remove(Thread.currentThread());
            }
        }
    }
}
