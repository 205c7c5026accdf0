package dev.miniwal.walwriter.spi;

import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.OptionalWork;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.write.Log;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Flushes the log in the background, which bounds what {@code synchronous_commit=off} can lose.
 *
 * <p>Each round writes the pages that are full, as those need never be written again. Only when there are none does
 * it go on to the latest asynchronous commit. So such a commit is durable within three times {@code wal_writer_delay}.
 *
 * <p>In PostgreSQL: {@code WalWriterMain} and {@code XLogBackgroundFlush}.
 */
public final class WalWriter extends BackgroundAgent implements OptionalWork {
    /** {@code wal_writer_delay} and {@code wal_writer_flush_after}. */
    public record Options(Duration delay, long flushAfterBytes) {}

    private static final int IDLE_ROUNDS_BEFORE_HIBERNATING = 50;
    private static final int HIBERNATION_FACTOR = 25;

    private final Log log;
    private final Supplier<Options> options;
    private final AtomicLong asyncCommitLsn = new AtomicLong();

    // Changed by the agent's thread only.
    private volatile Options current;
    private volatile boolean hibernating;
    private int idleRounds;
    private long lastFlushNanos;

    public WalWriter(Scheduler scheduler, Fuse fuse, Log log, Supplier<Options> options) {
        super(scheduler, fuse);
        this.log = log;
        this.options = options;
        this.current = options.get();
        this.lastFlushNanos = scheduler.nanoTime();
    }

    @Override
    public String roleName() {
        return "walwriter";
    }

    /** Takes over the flush that an asynchronous commit did not wait for. */
    public void flushSoon(long commitLsn) {
        asyncCommitLsn.accumulateAndGet(commitLsn, Math::max);
        if (hibernating || isBacklog(LogLayout.pageStart(commitLsn))) {
            wake();
        }
    }

    @Override
    public int doWork() {
        current = options.get();
        // Announced before looking for work, so that a commit which this round misses is sure to wake the agent.
        hibernating = idleRounds >= IDLE_ROUNDS_BEFORE_HIBERNATING;
        long fullPagesLsn = LogLayout.pageStart(log.reservedLsn());
        long lsn = fullPagesLsn > log.flushedLsn() ? fullPagesLsn : asyncCommitLsn.get();
        if (lsn > log.flushedLsn()) {
            idleRounds = 0;
            hibernating = false;
            writeOrFlush(lsn);
        } else if (!hibernating) {
            idleRounds++;
        }
        // Rest after every round: more syncs than the settings ask for would only slow the disk.
        return 0;
    }

    private void writeOrFlush(long lsn) {
        long now = scheduler.nanoTime();
        if (now - lastFlushNanos >= current.delay().toNanos() || isBacklog(lsn)) {
            log.flush(lsn);
            lastFlushNanos = now;
        } else {
            log.write(lsn);
        }
    }

    private boolean isBacklog(long lsn) {
        return current.flushAfterBytes() == 0 || lsn - log.flushedLsn() >= current.flushAfterBytes();
    }

    @Override
    protected long idleNanos() {
        return current.delay().toNanos() * (hibernating ? HIBERNATION_FACTOR : 1);
    }
}
