package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordHeader;

/**
 * Puts records into the log's buffers in memory, for many threads at once and without allocating. Nothing here is
 * durable: that takes a flush. It touches the disk only when the buffers are full.
 *
 * <p>In PostgreSQL: {@code XLogInsertRecord} and {@code CopyXLogRecordToWAL}.
 */
final class Inserter {
    /** No page's LSN is this low, so no page gets an image. */
    private static final long NO_IMAGES = -1;

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final Instruments instruments;
    private final LogLayout layout;
    private final Reservations reservations;
    private final PageRing ring;
    private final LogWriter writer;
    private final LogOptions options;
    private volatile Runnable onNewPage = () -> {};

    Inserter(
            Scheduler scheduler,
            Fuse fuse,
            Instruments instruments,
            LogLayout layout,
            Reservations reservations,
            PageRing ring,
            LogWriter writer,
            LogOptions options) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.instruments = instruments;
        this.layout = layout;
        this.reservations = reservations;
        this.ring = ring;
        this.writer = writer;
        this.options = options;
    }

    void onNewPage(Runnable action) {
        onNewPage = action;
    }

    /** Two steps: reserve, which takes turns and is brief, then copy, which does not and may be long. */
    long insert(RecordAssembler record) {
        fuse.check();
        try {
            reserve(record);
        } catch (WalException refusal) {
            // The caller has changed its pages already, and no checkpoint may save a change that the log lacks.
            throw record.changesPages() ? fuse.panic(refusal) : refusal;
        }
        try {
            instruments.reach(InjectionPoint.INSERT_BEFORE_COPY);
            record.seal();
            copy(record);
            reservations.finish(record.reservation());
        } catch (RuntimeException | Error e) {
            // A reservation cannot be given back, and no reader could get past the gap.
            throw fuse.panic(e);
        }
        report(record);
        return record.reservation().endLsn;
    }

    private void reserve(RecordAssembler record) {
        long redoLsn;
        do {
            redoLsn = reservations.redoLsn();
            record.assemble(
                    options.fullPageWrites().getAsBoolean() ? redoLsn : NO_IMAGES,
                    options.compressesImages().getAsBoolean());
            scheduler.switchPoint();
        } while (!reservations.reserve(record, redoLsn));
    }

    private void copy(RecordAssembler record) {
        Reservation space = record.reservation();
        Pieces parts = record.parts();
        int left = record.header().totalLength();
        int headLength = record.head().position();
        open(LogLayout.pageStart(space.startLsn));
        long lsn = copy(space, space.startLsn, left, record.head().array(), 0, headLength);
        left -= headLength;
        for (int i = 0; i < parts.count(); i++) {
            lsn = copy(space, lsn, left, parts.array(i), parts.offset(i), parts.length(i));
            left -= parts.length(i);
        }
        blankRestOfSegment(space);
    }

    /** Copies one piece of a record that has {@code left} bytes to go, and returns the position after it. */
    private long copy(Reservation space, long fromLsn, int left, byte[] bytes, int offset, int length) {
        long lsn = fromLsn;
        int done = 0;
        while (done < length) {
            if (lsn == LogLayout.pageStart(lsn)) {
                advanceTo(lsn, space);
                ring.continueRecord(lsn, left - done);
                lsn = layout.recordStart(lsn);
            }
            int step = Math.min(length - done, LogLayout.roomOnPage(lsn));
            ring.put(lsn, bytes, offset + done, step);
            lsn += step;
            done += step;
        }
        return lsn;
    }

    /** A SWITCH claims the rest of its segment, which is written as zeros with no page headers. */
    private void blankRestOfSegment(Reservation space) {
        for (long pageLsn = LogLayout.pageCeiling(space.endLsn); pageLsn < space.toLsn; pageLsn += PAGE_SIZE) {
            advanceTo(pageLsn, space);
            ring.eraseHeader(pageLsn);
        }
    }

    private void advanceTo(long pageLsn, Reservation space) {
        // Say so before waiting for a buffer: the page that must be written to free it may be this record's own.
        space.copiedLsn = pageLsn;
        open(pageLsn);
    }

    private void open(long pageLsn) {
        if (ring.isOpen(pageLsn)) {
            return;
        }
        long evictionLsn = ring.evictionLsn(pageLsn);
        if (writer.writtenLsn() < evictionLsn) {
            instruments.count(Counter.BUFFERS_FULL, 1);
            // Free every page that is complete, since one long write costs less than many short ones.
            writer.write(Math.max(evictionLsn, LogLayout.pageStart(reservations.copiedLsn())));
        }
        ring.open(pageLsn);
        onNewPage.run();
    }

    private void report(RecordAssembler record) {
        RecordHeader header = record.header();
        instruments.count(Counter.RECORDS, 1);
        instruments.count(Counter.RECORD_BYTES, header.totalLength());
        instruments.count(Counter.PAGE_IMAGES, record.imageCount());
        instruments
                .listener()
                .inserted(record.startLsn(), record.reservation().endLsn, header.resourceManager(), header.type());
    }
}
