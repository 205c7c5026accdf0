package dev.miniwal.cli.internal.dump;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code dump --follow}: the records of a log that is still growing. From outside the engine there is no asking how far
 * the log is flushed, so this syncs what it has read before showing it. No crash can take back a record that it gave.
 */
final class Follower {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Host host;
    private final SegmentSource source;
    private final LogIdentity identity;
    private final Path directory;
    private final Runnable checkSlot;
    private final Runnable beforeWaiting;
    private final LogReader reader;
    private final long fromLsn;
    private final long endLsn;
    private final Queue<LogRecord> durable = new ArrayDeque<>();
    private boolean positioned;

    /** {@code slot} gives the start unless the range does. */
    Follower(
            Host host,
            Range range,
            SegmentSource source,
            LogIdentity identity,
            @Nullable String slot,
            Runnable beforeWaiting) {
        this.host = host;
        this.source = source;
        this.identity = identity;
        this.directory = range.directory();
        this.beforeWaiting = beforeWaiting;
        this.checkSlot = () -> Optional.ofNullable(slot).ifPresent(this::positionOf);
        this.fromLsn = slot == null || range.hasStart() ? range.startLsn(source, identity) : positionOf(slot);
        this.endLsn = range.end == null ? Long.MAX_VALUE : range.end.value();
        this.reader = new LogReader(source, identity);
    }

    private long positionOf(String name) {
        Path root = requireNonNull(directory.toAbsolutePath().normalize().getParent());
        Slot slot = SlotTable.read(host.disk(), host.scheduler(), new DataFiles(root).slots())
                .unlost(name);
        if (!slot.keepsLog()) {
            throw new Refusal("replication slot \"" + name + "\" keeps no log; create it with immediately_reserve");
        }
        return slot.restartLsn();
    }

    /** Waits for the next record. Null only at the end of the range. */
    @Nullable
    LogRecord next() {
        while (durable.isEmpty() && !readBatch()) {
            if (positioned && identity.layout().recordStart(reader.goodUpToLsn()) >= endLsn) {
                return null;
            }
            requireNotOvertaken();
            beforeWaiting.run();
            host.scheduler().sleep(POLL_NANOS);
        }
        LogRecord record = durable.remove();
        return record.end().value() > endLsn ? null : record;
    }

    /** Reads on to the end of one segment, or of what is written, and syncs that. */
    private boolean readBatch() {
        checkSlot.run();
        // A segment may have been recycled or made since the last look.
        source.close();
        if (!positioned) {
            reader.seekFirstRecordFrom(fromLsn);
        }
        long segment = identity.layout().segmentOf(reader.goodUpToLsn());
        for (LogRecord record;
                identity.layout().segmentOf(reader.goodUpToLsn()) == segment && (record = reader.next()) != null; ) {
            if (record.start().value() >= fromLsn) {
                durable.add(record);
                positioned = true;
            }
        }
        if (!durable.isEmpty()) {
            sync(identity.fileNameAt(reader.goodUpToLsn() - 1));
        }
        return !durable.isEmpty();
    }

    /** Earlier segments were synced before this one was begun, and so was this one if it is gone by now. */
    private void sync(String segmentName) {
        try {
            host.disk().syncFile(directory.resolve(segmentName));
        } catch (DiskException e) {
            if (!(e.getCause() instanceof NoSuchFileException)) {
                throw e;
            }
        }
    }

    private void requireNotOvertaken() {
        long wanted = identity.layout().segmentOf(reader.goodUpToLsn());
        List<Long> segments = identity.segmentsAmong(source.fileNames());
        if (!segments.isEmpty() && segments.get(0) > wanted) {
            checkSlot.run();
            throw new Refusal(
                    identity.fileName(wanted) + " was recycled before it could be read; a slot would keep it");
        }
    }
}
