package dev.miniwal.checkpointer.internal.archive;

import dev.miniwal.checkpointer.ArchiverStatus;
import dev.miniwal.checkpointer.ArchiverStatus.Attempt;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.WalException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;

/**
 * The agent that works off the {@link ArchiveQueue}, in order. A file that fails is tried again, and those behind it
 * wait, so the archive never has a gap. Nothing waits for the archiver in turn; its failure only makes pg_wal grow.
 */
public final class Archiver extends BackgroundAgent {
    private static final Logger LOG = Loggers.of(Archiver.class);
    private static final int QUICK_TRIES = 3;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long POLL_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** How long a shutdown waits for one file. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ArchiveQueue queue;
    private final Supplier<ArchiveTarget> target;
    private final WaitQueue progress;

    // Changed by the agent's thread only.
    private volatile ArchiverStatus status =
            new ArchiverStatus(0, Optional.empty(), 0, Optional.empty(), Optional.empty());
    private int failuresInARow;

    /** {@code target} is asked before each file, and may throw. */
    public Archiver(Host host, ArchiveQueue queue, Supplier<ArchiveTarget> target) {
        super(host);
        this.queue = queue;
        this.target = target;
        this.progress = host.newWaitQueue();
    }

    @Override
    public String roleName() {
        return "archiver";
    }

    public ArchiverStatus status() {
        return status;
    }

    /** Queues a finished file. */
    public void submit(String name) {
        queue.offer(name);
        wake();
    }

    /** Waits for the queue to empty, for as long as the archiver neither fails nor hangs. */
    public void drain() {
        for (ArchiverStatus seen = status;
                queue.isArchiving() && !queue.waiting().isEmpty();
                seen = status) {
            ArchiverStatus before = seen;
            wake();
            if (!progress.await(() -> !status.equals(before), PATIENCE_NANOS)
                    || status.failure().isPresent()) {
                LOG.warn(
                        "{} files are not archived yet; they stay in pg_wal for the next start",
                        queue.waiting().size());
                return;
            }
        }
    }

    @Override
    protected long idleNanos() {
        return failuresInARow % QUICK_TRIES == 0 ? POLL_NANOS : RETRY_NANOS;
    }

    @Override
    public int doWork() {
        List<String> waiting = queue.waiting();
        for (String name : waiting) {
            if (isStopping() || !tryToArchive(name)) {
                return 0;
            }
        }
        return waiting.size();
    }

    private boolean tryToArchive(String name) {
        ArchiverStatus before = status;
        try {
            if (host.disk().exists(queue.fileOf(name))) {
                archive(name);
                status = new ArchiverStatus(
                        before.archivedCount() + 1,
                        attempt(name),
                        before.failedCount(),
                        before.lastFailed(),
                        Optional.empty());
            } else {
                LOG.warn("{} is marked as ready for the archive, but is gone; its mark is dropped", name);
                queue.forgetReady(name);
            }
            failuresInARow = 0;
        } catch (WalException | InvalidPathException e) {
            host.fuse().check();
            LOG.warn("could not archive {}: {}", name, e.getMessage());
            failuresInARow++;
            status = new ArchiverStatus(
                    before.archivedCount(),
                    before.lastArchived(),
                    before.failedCount() + 1,
                    attempt(name),
                    Optional.ofNullable(e.getMessage()));
        }
        progress.wakeAll();
        return failuresInARow == 0;
    }

    private void archive(String name) {
        target.get().store(queue.fileOf(name));
        host.injectionPoints().reach(InjectionPoint.ARCHIVE_BEFORE_DONE);
        queue.markDone(name);
        host.listener().archived(name);
    }

    private Optional<Attempt> attempt(String name) {
        return Optional.of(new Attempt(name, host.clock().instant()));
    }
}
