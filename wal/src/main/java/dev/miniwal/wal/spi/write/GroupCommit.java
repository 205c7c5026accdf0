package dev.miniwal.wal.spi.write;

import dev.miniwal.wal.host.Scheduler;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One sync for everyone who is waiting. A sync takes about as long for a hundred commits as for one, so sharing it is
 * what lets many clients commit quickly.
 *
 * <p>The first thread to need a flush leads: it flushes all that has been inserted. Those that come meanwhile queue
 * up, and each is woken exactly once, either to learn that it was served or to lead the next round.
 *
 * <p>In PostgreSQL: {@code XLogFlush}, whose waiters all wake up and compete for the write lock.
 */
final class GroupCommit {
    private enum Role {
        WAITING,
        LEADING,
        SERVED
    }

    private static final class Waiter {
        final Thread thread = Thread.currentThread();
        long lsn;
        volatile Role role = Role.SERVED;

        @Nullable
        Waiter nextServed;
    }

    /** A thread waits for one flush at a time, so it needs only one of these. */
    private static final ThreadLocal<Waiter> WAITERS = ThreadLocal.withInitial(Waiter::new);

    private final Scheduler scheduler;
    private final LogWriter writer;
    private final ArrayDeque<Waiter> queue = new ArrayDeque<>(64);
    private boolean hasLeader;

    GroupCommit(Scheduler scheduler, LogWriter writer) {
        this.scheduler = scheduler;
        this.writer = writer;
    }

    /** Returns once the log is durable up to a position. A leader first waits {@code delayNanos} for more to join. */
    void flush(long lsn, long delayNanos) {
        if (lsn <= writer.flushedLsn()) {
            return;
        }
        Waiter me = WAITERS.get();
        join(me, lsn);
        while (me.role == Role.WAITING) {
            scheduler.park(Scheduler.FOREVER);
        }
        if (me.role == Role.LEADING) {
            try {
                scheduler.sleep(delayNanos);
                writer.flush(lsn);
            } finally {
                // After a failure nobody is served, so each waiter leads in turn and meets the failure itself.
                handOver();
            }
        }
    }

    private synchronized void join(Waiter me, long lsn) {
        me.lsn = lsn;
        me.role = hasLeader ? Role.WAITING : Role.LEADING;
        if (hasLeader) {
            queue.add(me);
        }
        hasLeader = true;
    }

    private void handOver() {
        Waiter served;
        Waiter nextLeader;
        synchronized (this) {
            served = takeServed();
            nextLeader = queue.poll();
            hasLeader = nextLeader != null;
        }
        // The leader goes first, so that its sync runs while the others are being woken.
        if (nextLeader != null) {
            wake(nextLeader, Role.LEADING);
        }
        while (served != null) {
            Waiter next = served.nextServed;
            wake(served, Role.SERVED);
            served = next;
        }
    }

    /** Takes from the queue, as a chain, those whose position is flushed. The others keep their order. */
    private @Nullable Waiter takeServed() {
        long flushedLsn = writer.flushedLsn();
        Waiter served = null;
        for (int left = queue.size(); left > 0; left--) {
            Waiter waiter = queue.remove();
            if (waiter.lsn <= flushedLsn) {
                waiter.nextServed = served;
                served = waiter;
            } else {
                queue.add(waiter);
            }
        }
        return served;
    }

    private void wake(Waiter waiter, Role role) {
        waiter.role = role;
        scheduler.unpark(waiter.thread);
    }
}
