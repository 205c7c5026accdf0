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
 * <p>While the log stands still, the rounds would find nothing, so the agent sleeps through them.
 *
 * <p>In PostgreSQL: {@code WalWriterMain} and {@code XLogBackgroundFlush}. That process only slows down when it is idle.
 */
public final class WalWriter extends BackgroundAgent implements OptionalWork {
    /** {@code wal_writer_delay} and {@code wal_writer_flush_after}. */
    public record Options(Duration delay, long flushAfterBytes) {}

    /** After a sleep of so many rounds, a round comes at once, as it does when PostgreSQL's writer has hibernated. */
    private static final int LONG_SLEEP_ROUNDS = 50;

    private final Log log;
    private final Supplier<Options> options;
    private final AtomicLong asyncCommitLsn = new AtomicLong();

    // Changed by the agent's thread only.
    private volatile Options current;
    private volatile boolean wantsWaking;
    private long seenLsn;
    private long lastRoundNanos;
    private long restNanos;
    private long lastFlushNanos;

    public WalWriter(Scheduler scheduler, Fuse fuse, Log log, Supplier<Options> options) {
        super(scheduler, fuse);
        this.log = log;
        this.options = options;
        this.current = options.get();
        this.seenLsn = log.reservedLsn();
        this.lastFlushNanos = scheduler.nanoTime();
        log.onNewPage(this::wakeIfWanted);
    }

    @Override
    public String roleName() {
        return "walwriter";
    }

    /** Takes over the flush that an asynchronous commit did not wait for. */
    public void flushSoon(long commitLsn) {
        asyncCommitLsn.accumulateAndGet(commitLsn, Math::max);
        if (wantsWaking || isBacklog(LogLayout.pageStart(commitLsn))) {
            wake();
        }
    }

    private void wakeIfWanted() {
        if (wantsWaking) {
            wake();
        }
    }

    @Override
    public int doWork() {
        current = options.get();
        restNanos = wantsWaking ? nanosToNextRound() : 0;
        wantsWaking = false;
        if (restNanos == 0) {
            round();
            restNanos = wantsWaking ? Scheduler.FOREVER : current.delay().toNanos();
        }
        // Rest after every round: more syncs than the settings ask for would only slow the disk.
        return 0;
    }

    /** After a sleep the rounds keep their rhythm, so that commits which come close together still share a sync. */
    private long nanosToNextRound() {
        long delay = current.delay().toNanos();
        long slept = scheduler.nanoTime() - lastRoundNanos;
        boolean atOnce = slept / delay >= LONG_SLEEP_ROUNDS || isBacklog(LogLayout.pageStart(asyncCommitLsn.get()));
        return atOnce ? 0 : delay - slept % delay;
    }

    private void round() {
        lastRoundNanos = scheduler.nanoTime();
        // Announced before the log is looked at again, so that whatever this round misses is sure to wake the agent.
        wantsWaking = log.reservedLsn() == seenLsn;
        seenLsn = log.reservedLsn();
        long fullPagesLsn = LogLayout.pageStart(seenLsn);
        long lsn = fullPagesLsn > log.flushedLsn() ? fullPagesLsn : asyncCommitLsn.get();
        if (lsn > log.flushedLsn()) {
            wantsWaking = false;
            writeOrFlush(lsn);
        }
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
        return restNanos;
    }
}
