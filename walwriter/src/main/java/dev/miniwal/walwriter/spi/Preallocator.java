package dev.miniwal.walwriter.spi;

import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.WriteObserver;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * {@code wal_preallocate=auto}: makes segments before the writer needs them, on a thread of its own so that background
 * flushing never waits for it.
 *
 * <p>It has no timer. The writer wakes it at each quarter of a segment, so an idle or tiny database never pays for it.
 *
 * <p>PostgreSQL 18 has no such agent. A committer who runs out of log makes the next segment while all others wait.
 */
public final class Preallocator extends BackgroundAgent implements WriteObserver {
    /** Whether {@code wal_preallocate} is {@code auto}, and {@code max_wal_size}. */
    public record Options(boolean enabled, long maxWalBytes) {}

    private static final int MARKS_PER_SEGMENT = 4;

    /** Keep enough log ready for this long, plus the time that it takes to make a few segments. */
    private static final long LEAD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final int LEAD_SEGMENT_COSTS = 4;

    /** Zeros are synced in batches that take the disk about this long. */
    private static final long BATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long MAX_BATCH_BYTES = 1 << 20;

    private final Log log;
    private final LogLayout layout;
    private final SegmentSupply supply;
    private final Supplier<Options> options;
    private final int markBytes;
    private volatile boolean hasHistory;

    // The agent's own.
    private final WriteRate rate;
    private long segmentCostNanos;
    private long batchStartNanos;
    private long syncedBytes;
    private long restedNanos;

    public Preallocator(Scheduler scheduler, Fuse fuse, Log log, Supplier<Options> options) {
        super(scheduler, fuse);
        this.log = log;
        this.layout = log.identity().layout();
        this.supply = log.supply();
        this.options = options;
        this.markBytes = layout.segmentSize() / MARKS_PER_SEGMENT;
        this.rate = new WriteRate(log.reservedLsn(), scheduler.nanoTime());
    }

    @Override
    public String roleName() {
        return "preallocator";
    }

    @Override
    public void advanced(long fromLsn, long toLsn) {
        if (fromLsn / markBytes != toLsn / markBytes) {
            hasHistory = true;
            wake();
        }
    }

    @Override
    protected long idleNanos() {
        return Scheduler.FOREVER;
    }

    @Override
    public int doWork() {
        long next = supply.directory().firstMissing();
        if (!hasHistory || !options.get().enabled() || next > lastWanted()) {
            return 0;
        }
        long start = scheduler.nanoTime();
        restedNanos = 0;
        try {
            // If someone else fills this name meanwhile, the file takes a later one.
            int made = supply.tryCreateOne(lastAllowed(), this::pace) ? 1 : 0;
            segmentCostNanos = scheduler.nanoTime() - start - restedNanos;
            return made;
        } catch (CancellationException stopped) {
            return 0;
        }
    }

    /** At any rate, the next segment once this one is a quarter full; and never past {@code max_wal_size}. */
    private long lastWanted() {
        long insertLsn = sampleRate();
        long leadBytes = rate.bytesIn(LEAD_NANOS + LEAD_SEGMENT_COSTS * segmentCostNanos);
        long wanted = layout.segmentOf(insertLsn + Math.max(leadBytes, layout.segmentSize() - markBytes));
        return Math.min(wanted, lastAllowed());
    }

    private long lastAllowed() {
        return layout.segmentOf(log.redoLsn()) + layout.segmentOf(options.get().maxWalBytes()) - 1;
    }

    /**
     * A commit's sync would queue behind a whole segment of zeros. So each batch is synced on its own, and while there
     * is time the disk is then left alone for as long again.
     */
    private void pace(DiskFile file, long bytesWritten) {
        if (isStopping()) {
            throw new CancellationException();
        }
        if (bytesWritten > 0 && bytesWritten < syncedBytes + batchBytes()) {
            return;
        }

        if (bytesWritten > 0) {
            file.syncData();
            long batchNanos = scheduler.nanoTime() - batchStartNanos;
            if (hasTimeToSpare()) {
                scheduler.sleep(batchNanos);
                restedNanos += batchNanos;
            }
        }
        syncedBytes = bytesWritten;
        batchStartNanos = scheduler.nanoTime();
    }

    /** Each sync takes a turn from the commits, so a disk that has proved fast is given fewer. */
    private long batchBytes() {
        return segmentCostNanos == 0
                ? 0
                : Math.min(MAX_BATCH_BYTES, layout.segmentSize() * BATCH_NANOS / segmentCostNanos);
    }

    /** Whether what is ready would outlast making a segment at half speed, twice over. */
    private boolean hasTimeToSpare() {
        long readyBytes = layout.segmentStart(supply.directory().firstMissing()) - sampleRate();
        return readyBytes > Math.max(markBytes, rate.bytesIn(LEAD_SEGMENT_COSTS * segmentCostNanos));
    }

    private long sampleRate() {
        long insertLsn = log.reservedLsn();
        rate.sample(insertLsn, scheduler.nanoTime());
        return insertLsn;
    }
}
