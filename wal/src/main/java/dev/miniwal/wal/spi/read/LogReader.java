package dev.miniwal.wal.spi.read;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.PageHeader;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.ResourceManagers;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads records back, one after another. For one thread.
 *
 * <p>A log has no end marker, since a crash would never get to write one. So the reader simply goes on until something
 * fails a check: a page that is not where it claims to be, a length that makes no sense, a wrong link to the record
 * before, or a wrong checksum. It passes no judgement on why. It only says where, in a {@link LogEnd}.
 *
 * <p>In PostgreSQL: {@code XLogReadRecord} in {@code xlogreader.c}. This one does not decode ahead, or prefetch the
 * pages that records name.
 */
public final class LogReader {
    /** PostgreSQL's limit, which is above ours. */
    private static final long MAX_RECORD_BYTES = 1020L << 20;

    private final LogLayout layout;
    private final PageCursor pages;
    private final boolean checkCrc;
    private final boolean checkPositions;

    private long lastRecordLsn;
    private long goodUpToLsn;
    private @Nullable LogEnd end;

    // The record being assembled.
    private long startLsn;
    private long pageLsn;

    public LogReader(SegmentSource source, LogIdentity identity) {
        this(source, identity, safeguard -> true);
    }

    public LogReader(SegmentSource source, LogIdentity identity, Predicate<Safeguard> upheld) {
        this.layout = identity.layout();
        this.checkCrc = upheld.test(Safeguard.RECORD_CRC);
        this.checkPositions = upheld.test(Safeguard.POSITION_CHECKS);
        this.pages = new PageCursor(source, identity, checkPositions);
    }

    /** Continues at a position where a record is known to start, or where one ended. */
    public void seek(long lsn) {
        seekAfter(0, lsn);
    }

    /** The same where the record before is known, so that the next must link back to it. */
    public void seekAfter(long previousLsn, long lsn) {
        lastRecordLsn = previousLsn;
        goodUpToLsn = lsn;
        end = null;
    }

    /** Continues at the first record that starts at or after any position. */
    public void seekFirstRecordFrom(long lsn) {
        pages.forget();
        // Only a page header tells where a record starts. The zeros after a SWITCH have none, and then it takes a walk
        // from the segment's start to get past them.
        if (!walk(LogLayout.pageStart(lsn), lsn)) {
            long nearestLsn = goodUpToLsn;
            walk(layout.segmentStart(layout.segmentOf(lsn)), lsn);
            seek(Math.max(nearestLsn, goodUpToLsn));
        }
    }

    /** Reads from a page on, and returns whether it came to a record at or after a position, which is then next. */
    private boolean walk(long firstPageLsn, long lsn) {
        long page = firstPageLsn;
        while (pages.tryMoveTo(page) && pages.firstRecordLsn() >= page + PAGE_SIZE) {
            page += PAGE_SIZE;
        }
        seek(pages.tryMoveTo(page) ? pages.firstRecordLsn() : page);
        for (LogRecord record = next(); record != null; record = next()) {
            if (record.start().value() >= lsn) {
                seek(record.start().value());
                return true;
            }
        }
        return false;
    }

    /** The next record, or null where the log ends for now. A later call looks at the files again. */
    public @Nullable LogRecord next() {
        if (end != null) {
            pages.forget();
            end = null;
        }
        try {
            LogRecord record = read();
            lastRecordLsn = startLsn;
            boolean switches = RecordKind.SWITCH.matches(record);
            goodUpToLsn = switches
                    ? layout.segmentCeiling(record.end().value())
                    : record.end().value();
            return record;
        } catch (FailedCheck rejection) {
            end = endAt(rejection);
            return null;
        }
    }

    /** The end of the last record that was read, or of its segment if it was a SWITCH. */
    public long goodUpToLsn() {
        return goodUpToLsn;
    }

    /** Why {@link #next()} returned null. */
    public LogEnd end() {
        return requireNonNull(end, "the reader has not reached an end");
    }

    /**
     * Says where writing could go on. A page before the one where reading failed may be finished, and never changes.
     *
     * <pre>
     *                             page boundary
     *  ... good | head of a long record | bad page                torn: go on at that page
     *  ... good | head of a long record | "given up", bad record  torn, and so was the record that said so: the same
     *  ... good | bad record            |                         go on right after the good one
     *           ^ goodUpToLsn           ^ pageLsn
     * </pre>
     */
    private LogEnd endAt(FailedCheck rejection) {
        if (pageLsn > startLsn) {
            return new LogEnd(lastRecordLsn, goodUpToLsn, pageLsn, startLsn, rejection.reason);
        }
        if (startLsn > layout.recordStart(goodUpToLsn)) {
            // A torn record was given up on this page, and then the record that says so was torn too.
            return new LogEnd(lastRecordLsn, goodUpToLsn, pageLsn, layout.recordStart(goodUpToLsn), rejection.reason);
        }
        return new LogEnd(lastRecordLsn, goodUpToLsn, goodUpToLsn, 0, rejection.reason);
    }

    private LogRecord read() throws FailedCheck {
        byte[] bytes = assemble(layout.recordStart(goodUpToLsn));
        while (bytes == null) {
            bytes = assemble(layout.recordStart(pageLsn));
        }
        RecordHeader header = new RecordHeader(bytes);
        if (checkCrc && !header.checksumMatches()) {
            throw rejected("has a wrong checksum");
        }
        try {
            return BodyDecoder.decode(bytes, header, startLsn, layout.recordEnd(startLsn, bytes.length));
        } catch (FailedCheck malformed) {
            throw rejected(malformed.reason);
        }
    }

    /** Gathers a record's bytes from its pages. Returns null if a later page says that the record was given up. */
    private byte @Nullable [] assemble(long recordLsn) throws FailedCheck {
        startLsn = recordLsn;
        pageLsn = LogLayout.pageStart(recordLsn);
        int totalLength = readLength();
        byte[] bytes = new byte[Math.min(totalLength, 2 * PAGE_SIZE)];
        int gathered = 0;
        for (long lsn = recordLsn; gathered < totalLength; lsn = layout.recordStart(pageLsn + PAGE_SIZE)) {
            if (gathered > 0 && !turnPage(totalLength - gathered)) {
                return null;
            }
            int length = Math.min(totalLength - gathered, LogLayout.roomOnPage(lsn));
            if (gathered + length > bytes.length) {
                // Memory grows only as pages confirm the length, so a length of garbage costs none.
                bytes = Arrays.copyOf(bytes, (int) Math.min(totalLength, 4L * bytes.length));
            }
            pages.copy((int) (lsn - pageLsn), bytes, gathered, length);
            if (gathered < RecordHeader.SIZE && gathered + length >= RecordHeader.SIZE) {
                check(new RecordHeader(bytes));
            }
            gathered += length;
        }
        return bytes;
    }

    private int readLength() throws FailedCheck {
        pages.moveTo(pageLsn);
        if (startLsn == layout.recordStart(pageLsn) && pages.header().has(PageHeader.CONTINUES_RECORD)) {
            throw rejected("lies where the page continues another record");
        }
        long totalLength = pages.recordLengthAt((int) (startLsn - pageLsn));
        if (totalLength < RecordHeader.SIZE || totalLength > MAX_RECORD_BYTES) {
            throw rejected("has the invalid length " + totalLength);
        }
        return (int) totalLength;
    }

    private boolean turnPage(int missingBytes) throws FailedCheck {
        pageLsn += PAGE_SIZE;
        pages.moveTo(pageLsn);
        PageHeader header = pages.header();
        if (header.has(PageHeader.ABANDONS_RECORD)) {
            return false;
        }
        if (!header.has(PageHeader.CONTINUES_RECORD) || header.remainingLength() != missingBytes) {
            throw rejected("lacks " + missingBytes + " bytes, but the page at " + Lsn.format(pageLsn) + " offers "
                    + header.remainingLength());
        }
        return true;
    }

    private void check(RecordHeader header) throws FailedCheck {
        if (!ResourceManagers.isValid(header.resourceManager())) {
            throw rejected("has the invalid resource manager " + header.resourceManager());
        }
        // Behind a torn page header lie whole records of the segment's earlier life. Only this link exposes them.
        long previousLsn = header.previousLsn();
        boolean linked = lastRecordLsn == 0 ? previousLsn < startLsn : previousLsn == lastRecordLsn;
        if (checkPositions && !linked) {
            throw rejected("links back to " + Lsn.format(previousLsn) + ", which is not the record before it");
        }
    }

    private FailedCheck rejected(String fault) {
        return new FailedCheck("the record at " + Lsn.format(startLsn) + " " + fault);
    }
}
