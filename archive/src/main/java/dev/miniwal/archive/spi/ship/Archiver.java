package dev.miniwal.archive.spi.ship;

import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.ArchiverStatus;
import dev.miniwal.checkpointer.ArchiverStatus.Attempt;
import dev.miniwal.checkpointer.spi.LogHolder;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.InvalidPathException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The agent that works off the {@link ArchiveQueue}, in order. A file that fails is tried again, and those behind it
 * wait, so the archive never has a gap. Nothing waits for the archiver in turn; its failure only makes pg_wal grow.
 */
public final class Archiver extends BackgroundAgent implements LogHolder {
    private static final EventLog LOG = EventLog.of(Archiver.class);
    private static final int QUICK_TRIES = 3;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long POLL_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** How long a shutdown waits for one file. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Disk disk;
    private final InstantSource clock;
    private final Instruments instruments;
    private final ArchiveQueue queue;
    private final Supplier<ArchiveTarget> target;
    private final WaitQueue progress;

    // Changed by the agent's thread only.
    private volatile ArchiverStatus status =
            new ArchiverStatus(0, Optional.empty(), 0, Optional.empty(), Optional.empty());
    private int failuresInARow;

    /** {@code target} is asked before each file, and may throw. */
    public Archiver(
            Disk disk,
            Scheduler scheduler,
            InstantSource clock,
            Fuse fuse,
            Instruments instruments,
            ArchiveQueue queue,
            Supplier<ArchiveTarget> target) {
        super(scheduler, fuse);
        this.disk = disk;
        this.clock = clock;
        this.instruments = instruments;
        this.queue = queue;
        this.target = target;
        this.progress = fuse.newWaitQueue();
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

    public ArchiveQueue queue() {
        return queue;
    }

    /** A crash can lose a {@code .ready} file, and a promotion leaves files that never had one. */
    public void submitAllBefore(long segment, LogLayout layout) {
        queue.fileNames().stream()
                .filter(name -> TimelineHistory.isFileName(name)
                        || name.endsWith(LogLayout.PARTIAL_SUFFIX)
                        || (LogLayout.isSegmentName(name) && layout.segmentOf(name) < segment))
                .forEach(this::submit);
    }

    @Override
    public List<String> release(List<String> old, long keptLsn, long endLsn) {
        List<String> archived = new ArrayList<>();
        for (String name : old) {
            if (queue.holdsBack(name)) {
                submit(name);
            } else {
                archived.add(name);
            }
        }
        return archived;
    }

    @Override
    public List<String> reasonsToKeep(String fileName) {
        String reason = status.failure()
                .map(why -> "archive, which is failing: " + why)
                .orElse("archive, which does not have it yet");
        return queue.holdsBack(fileName) ? List.of(reason) : List.of();
    }

    /** A segment that a cut brings back with no {@code .done} file would be handed to the archiver again. */
    @Override
    public void removed(boolean durably) {
        if (durably || !instruments.upholds(Safeguard.ARCHIVE_STATUS_ORDER)) {
            queue.forgetRemovedFiles();
        }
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
            if (disk.exists(queue.fileOf(name))) {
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
            fuse.check();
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
        instruments.reach(InjectionPoint.ARCHIVE_BEFORE_DONE);
        queue.markDone(name);
        instruments.listener().archived(name);
    }

    private Optional<Attempt> attempt(String name) {
        return Optional.of(new Attempt(name, clock.instant()));
    }
}
