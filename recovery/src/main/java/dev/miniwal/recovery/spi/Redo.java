package dev.miniwal.recovery.spi;

import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import java.util.concurrent.TimeUnit;
import org.agrona.collections.Int2ObjectHashMap;

/**
 * The table that hands each record to its {@link ResourceManager}. A record that has none, such as a checkpoint's,
 * changes no state and is passed over.
 *
 * <p>In PostgreSQL: {@code ApplyWalRecord} and {@code RmgrTable}.
 */
public final class Redo {
    private static final EventLog LOG = EventLog.of(Redo.class);

    private static final ResourceManager NOTHING_TO_REPEAT = (record, transactionId) -> {};

    private final Scheduler scheduler;
    private final Instruments instruments;
    private final Int2ObjectHashMap<ResourceManager> table = new Int2ObjectHashMap<>();

    private long progressNanos = TimeUnit.SECONDS.toNanos(2);
    private long reportedNanos;

    public Redo(Scheduler scheduler, Instruments instruments) {
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.reportedNanos = scheduler.nanoTime();
    }

    /** Gives the records with one id to a resource manager. */
    public Redo register(int id, ResourceManager manager) {
        table.put(id, manager);
        return this;
    }

    /** Throws if the record could not be applied. */
    public void check(LogRecord record) {
        table.getOrDefault(record.resourceManager(), NOTHING_TO_REPEAT).check(record);
    }

    /** Stops the reports of progress, for a replay that has no end. */
    public void goQuiet() {
        progressNanos = Long.MAX_VALUE;
    }

    public void apply(LogRecord record, long transactionId) {
        try {
            table.getOrDefault(record.resourceManager(), NOTHING_TO_REPEAT).redo(record, transactionId);
        } catch (WalException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new WalException("could not redo " + record + ": " + e, e);
        }
        instruments.listener().redone(record);
        if (scheduler.nanoTime() - reportedNanos >= progressNanos) {
            reportedNanos = scheduler.nanoTime();
            LOG.info("redo in progress, at {}", record.end());
        }
    }
}
