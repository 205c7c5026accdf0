package dev.miniwal.engine;

import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import dev.miniwal.wal.spi.write.Log;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Follows the flushed log from a slot, as change capture needs: it never shows a record that a crash could take back.
 * For one thread. Reading does not move the slot, so after a restart all that was not {@linkplain #confirm confirmed}
 * comes again.
 */
public final class SlotReader implements AutoCloseable {
    private final Scheduler scheduler;
    private final SlotTable slots;
    private final String name;
    private final Log log;
    private final SegmentSource source;
    private final LogReader reader;

    /** The next record is the first to start at or after this. */
    private long nextLsn;

    /** Whether the reader stands before that record. */
    private boolean positioned;

    SlotReader(RunningEngine engine, Slot slot) {
        this.scheduler = engine.host().scheduler();
        this.slots = engine.shipping().slots();
        this.name = slot.name();
        this.log = engine.primary().log();
        this.source = new DirectorySource(
                engine.host().disk(), engine.directory().files().wal());
        this.reader = new LogReader(source, log.identity());
        this.nextLsn = slot.restartLsn();
    }

    /**
     * The next record, or nothing if none is flushed within the timeout.
     *
     * @throws SlotException if the slot is lost
     * @throws EngineStoppedException if the engine stops
     */
    public Optional<LogRecord> poll(Duration timeout) {
        long start = scheduler.nanoTime();
        while (true) {
            long flushedLsn = log.flushedLsn();
            Optional<LogRecord> record = readBelow(flushedLsn);
            long leftNanos = TimeUnit.NANOSECONDS.convert(timeout) - (scheduler.nanoTime() - start);
            if (record.isPresent() || !log.awaitFlushPast(flushedLsn, leftNanos)) {
                return record;
            }
        }
    }

    private Optional<LogRecord> readBelow(long flushedLsn) {
        slots.unlost(name);
        if (nextLsn >= flushedLsn) {
            return Optional.empty();
        }
        if (!positioned) {
            reader.seekFirstRecordFrom(nextLsn);
        }
        long beforeLsn = reader.goodUpToLsn();
        LogRecord record = reader.next();
        // What the reader had read ahead may be older than the flush. Its second try looks at the file again.
        record = record != null ? record : reader.next();
        if (record == null && reader.end().failedAtLsn() < flushedLsn) {
            slots.unlost(name);
            throw new WalException("could not read the log for replication slot \"" + name + "\" in "
                    + log.identity().fileNameAt(reader.end().failedAtLsn()) + ": "
                    + reader.end().reason());
        }
        if (record == null || record.end().value() > flushedLsn) {
            reader.seek(beforeLsn);
            return Optional.empty();
        }
        positioned = true;
        nextLsn = reader.goodUpToLsn();
        return Optional.of(record);
    }

    /** Advances the slot, durably, past every record that {@link #poll} has returned. */
    public void confirm() {
        slots.advance(name, Math.max(slots.unlost(name).restartLsn(), Math.min(nextLsn, log.flushedLsn())));
    }

    /** Frees the slot for another reader. It goes on keeping the log. */
    @Override
    public void close() {
        source.close();
        slots.unfollow(name);
    }
}
