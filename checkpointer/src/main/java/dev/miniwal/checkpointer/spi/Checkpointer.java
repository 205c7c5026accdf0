package dev.miniwal.checkpointer.spi;

import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.WriteObserver;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The agent that takes a checkpoint when one is due by time or by volume, or is asked for. It spreads the writes out,
 * so that commits keep their share of the disk. It also finishes a segment that has held log for too long, if there is
 * a limit on that.
 *
 * <p>In PostgreSQL: {@code CheckpointerMain} and {@code CheckpointWriteDelay}. That process also syncs files for the
 * others, which the state does for itself here.
 */
public final class Checkpointer extends BackgroundAgent implements WriteObserver {
    private static final EventLog LOG = EventLog.of(Checkpointer.class);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** The next checkpoint to begin, shared by all who wait for it. */
    private static final class Request {
        volatile boolean done;
        volatile @Nullable RuntimeException failure;
    }

    private final Instruments instruments;
    private final Log log;
    private final LogLayout layout;
    private final CheckpointProtocol protocol;
    private final Supplier<CheckpointOptions> options;
    private final WaitQueue requesters;
    private @Nullable Request pending;

    private volatile long lastSwitchNanos;

    // The agent's own.
    private long lastStartNanos;

    /** Where the log ends if only a timeout's switch has followed the latest checkpoint, which needs no other. */
    private long quietLsn;

    public Checkpointer(
            Scheduler scheduler,
            Fuse fuse,
            Instruments instruments,
            Log log,
            CheckpointProtocol protocol,
            Supplier<CheckpointOptions> options) {
        super(scheduler, fuse);
        this.instruments = instruments;
        this.log = log;
        this.layout = log.identity().layout();
        this.protocol = protocol;
        this.options = options;
        this.requesters = fuse.newWaitQueue();
        this.lastStartNanos = scheduler.nanoTime();
        this.lastSwitchNanos = lastStartNanos;
    }

    @Override
    public String roleName() {
        return "checkpointer";
    }

    @Override
    public void advanced(long fromLsn, long toLsn) {
        if (layout.offsetInSegment(toLsn) == 0) {
            lastSwitchNanos = scheduler.nanoTime();
            wake();
        }
    }

    /** Asks for a checkpoint, and does not wait. */
    public void checkpointSoon() {
        joinRequest();
        wake();
    }

    /** Waits for a checkpoint that begins after this call, and hurries any that is under way. */
    public void checkpointNow() {
        Request request = joinRequest();
        wake();
        requesters.await(() -> request.done);
        RuntimeException failure = request.failure;
        if (failure != null) {
            throw new WalException("the checkpoint failed: " + failure.getMessage(), failure);
        }
    }

    private synchronized Request joinRequest() {
        if (pending == null) {
            pending = new Request();
        }
        return pending;
    }

    private synchronized @Nullable Request takeRequest() {
        Request request = pending;
        pending = null;
        return request;
    }

    private synchronized boolean isRequested() {
        return pending != null;
    }

    @Override
    public int doWork() {
        switchIfDue();
        Request request = takeRequest();
        if (request != null) {
            instruments.count(Counter.CHECKPOINTS_REQUESTED, 1);
            request.failure = take(CheckpointCause.REQUEST, Pacer.IMMEDIATE);
            request.done = true;
            requesters.wakeAll();
        } else if (isDueByVolume()) {
            instruments.count(Counter.CHECKPOINTS_REQUESTED, 1);
            warnIfFrequent();
            take(CheckpointCause.VOLUME, this::pace);
        } else if (nanosToTimeout() <= 0) {
            instruments.count(Counter.CHECKPOINTS_TIMED, 1);
            lastStartNanos = scheduler.nanoTime();
            if (hasNews()) {
                take(CheckpointCause.TIME, this::pace);
            }
        } else {
            return 0;
        }
        return 1;
    }

    @Override
    protected long idleNanos() {
        return Math.min(nanosToTimeout(), nanosToSwitch());
    }

    private long nanosToTimeout() {
        return options.get().timeout().toNanos() - sinceLastStart();
    }

    private long nanosToSwitch() {
        Duration timeout = options.get().switchTimeout();
        return timeout.isZero() ? Scheduler.FOREVER : timeout.toNanos() - (scheduler.nanoTime() - lastSwitchNanos);
    }

    private void switchIfDue() {
        if (nanosToSwitch() <= 0) {
            boolean quiet = !hasNews();
            long endLsn = log.switchSegment();
            lastSwitchNanos = scheduler.nanoTime();
            quietLsn = quiet ? layout.segmentCeiling(endLsn) : 0;
        }
    }

    private boolean hasNews() {
        return log.reservedLsn() != protocol.latestCheckpointEndLsn() && log.reservedLsn() != quietLsn;
    }

    private boolean isDueByVolume() {
        long finishedSinceRedo = layout.segmentOf(log.writtenLsn()) - layout.segmentOf(log.redoLsn());
        return finishedSinceRedo >= options.get().segmentsPerCheckpoint(layout);
    }

    private void warnIfFrequent() {
        if (sinceLastStart() < options.get().warning().toNanos()) {
            LOG.warn(
                    "checkpoints are occurring too frequently ({} seconds apart); consider raising max_wal_size",
                    TimeUnit.NANOSECONDS.toSeconds(sinceLastStart()));
        }
    }

    /** Returns the failure, if the checkpoint failed and the engine still runs. */
    private @Nullable RuntimeException take(CheckpointCause cause, Pacer pacer) {
        lastStartNanos = scheduler.nanoTime();
        try {
            protocol.take(cause, pacer);
            instruments.count(Counter.CHECKPOINTS_DONE, 1);
            return null;
        } catch (RuntimeException e) {
            fuse.check();
            LOG.error("the checkpoint failed: {}", e.getMessage());
            return e;
        }
    }

    /** Aims to finish when the completion target's share of the time, or of the log, to the next checkpoint is used. */
    private void pace(long redoLsn, double progress) {
        CheckpointOptions current = options.get();
        double timeUsed = (double) sinceLastStart() / current.timeout().toNanos();
        double logUsed =
                (double) (log.reservedLsn() - redoLsn) / layout.segmentSize() / current.segmentsPerCheckpoint(layout);
        boolean ahead = progress * current.completionTarget() >= Math.max(timeUsed, logUsed);
        switchIfDue();
        if (ahead && !isRequested()) {
            rest(PAUSE_NANOS);
        }
    }

    private long sinceLastStart() {
        return scheduler.nanoTime() - lastStartNanos;
    }
}
