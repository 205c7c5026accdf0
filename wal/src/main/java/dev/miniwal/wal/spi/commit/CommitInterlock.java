package dev.miniwal.wal.spi.commit;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.host.Scheduler;
import java.util.concurrent.TimeUnit;

/**
 * Makes a checkpoint wait for the commits that straddle its redo point.
 *
 * <p>A COMMIT that lies before the redo point is never replayed. If the state were saved before that commit is marked
 * in it, the commit would be in neither. Commits that enter later lie after the redo point, and are not waited for.
 *
 * <p>In PostgreSQL: {@code DELAY_CHKPT_START}, which {@code CreateCheckPoint} waits out.
 */
public final class CommitInterlock {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final int[] inside = new int[2];
    private int generation;

    public CommitInterlock(Scheduler scheduler, Fuse fuse) {
        this.scheduler = scheduler;
        this.fuse = fuse;
    }

    /** Call before inserting COMMIT, and pass the result to {@link #leave} once the commit is marked. */
    public synchronized int enter() {
        inside[generation]++;
        return generation;
    }

    public synchronized void leave(int entered) {
        inside[entered]--;
    }

    public void awaitThoseInside() {
        int earlier = beginGeneration();
        while (!hasLeft(earlier)) {
            fuse.check();
            scheduler.park(POLL_NANOS);
        }
    }

    private synchronized int beginGeneration() {
        generation ^= 1;
        return generation ^ 1;
    }

    private synchronized boolean hasLeft(int entered) {
        return inside[entered] == 0;
    }
}
