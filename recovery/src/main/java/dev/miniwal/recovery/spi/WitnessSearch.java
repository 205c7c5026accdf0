package dev.miniwal.recovery.spi;

import static dev.miniwal.wal.spi.format.CommitPayload.COMMIT_RECORD_LENGTH;
import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.read.PageCursor;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.ArrayList;
import java.util.List;

/**
 * Looks past a bad record for intact COMMITs, each of which says how far the log was flushed when it was written.
 *
 * <p>The chain of records is broken there, so it tries every place where one could start. It accepts one only where
 * something else confirms that a record starts at that address. Otherwise a message that merely contained a COMMIT's
 * bytes could make a torn tail look like damage.
 *
 * <p>PostgreSQL does not search past a bad record.
 */
final class WitnessSearch {
    private final LogLayout layout;
    private final List<Long> segments;
    private final long goodUpToLsn;
    private final PageCursor pages;

    /** For looks ahead and back, which must not move {@code pages}. */
    private final PageCursor glance;

    private final List<Long> liveSegments = new ArrayList<>();
    private long commits;
    private long highestXid;
    private long witnessLsn;
    private long witnessAtLsn;

    WitnessSearch(SegmentSource source, LogIdentity identity, List<Long> segments, long goodUpToLsn) {
        this.layout = identity.layout();
        this.segments = segments;
        this.goodUpToLsn = goodUpToLsn;
        this.pages = new PageCursor(source, identity, true);
        this.glance = new PageCursor(source, identity, true);
    }

    TailScan run() {
        long first = layout.segmentOf(goodUpToLsn);
        boolean previousWasLive = true;
        for (long segment : segments) {
            // Reading all of every recycled segment would be slow. One that follows an unused segment, and does not
            // itself open with a page of ours, is unused too.
            if (segment >= first && (previousWasLive || pages.tryMoveTo(layout.segmentStart(segment)))) {
                boolean live = scan(segment);
                previousWasLive = live || segment == first;
                if (live) {
                    liveSegments.add(segment);
                }
            }
        }
        return new TailScan(commits, highestXid, witnessLsn, witnessAtLsn, List.copyOf(liveSegments));
    }

    /** Returns whether any page is at its right address. The others are searched too, as only a header may be hurt. */
    private boolean scan(long segment) {
        boolean live = false;
        long endLsn = layout.segmentStart(segment + 1);
        long firstPageLsn = Math.max(layout.segmentStart(segment), LogLayout.pageStart(goodUpToLsn));
        for (long pageLsn = firstPageLsn; pageLsn < endLsn && pages.tryLoad(pageLsn); pageLsn += PAGE_SIZE) {
            if (pages.isBlank()) {
                continue;
            }
            boolean ours = pages.tryMoveTo(pageLsn);
            live |= ours;
            long announcedLsn = ours ? pages.firstRecordLsn() : 0;
            long fromLsn = Math.max(goodUpToLsn, Math.max(announcedLsn, layout.recordStart(pageLsn)));
            int offset = pages.findLength(COMMIT_RECORD_LENGTH, (int) (fromLsn - pageLsn));
            while (offset < PAGE_SIZE) {
                consider(pageLsn + offset, pageLsn + offset == announcedLsn);
                offset = pages.findLength(COMMIT_RECORD_LENGTH, offset + LogLayout.RECORD_ALIGNMENT);
            }
        }
        return live;
    }

    private void consider(long lsn, boolean announcedByPageHeader) {
        byte[] record = bytesAt(lsn);
        RecordHeader header = new RecordHeader(record);
        long previousLsn = header.previousLsn();
        // A COMMIT from a recycled segment's earlier life links back to a lower position than any of this one.
        if (previousLsn >= lsn || (previousLsn < goodUpToLsn && !announcedByPageHeader)) {
            return;
        }
        long flushedLsn = CommitPayload.witnessLsn(record);
        if (flushedLsn > 0 && flushedLsn <= lsn && (announcedByPageHeader || follows(previousLsn, lsn, flushedLsn))) {
            commits++;
            highestXid = commits == 1 || (int) (header.xid() - highestXid) > 0 ? header.xid() : highestXid;
            if (flushedLsn > witnessLsn) {
                witnessLsn = flushedLsn;
                witnessAtLsn = lsn;
            }
        }
    }

    /**
     * Whether the record that a candidate links back to really ends where the candidate starts. Mostly its length says
     * so. If it is the bad record, its length may be the damaged part, and the candidate's witness must say so instead.
     *
     * <pre>
     *  goodUpToLsn            previousLsn      lsn
     *       v                      v            v
     *  good |  bad  |     ...      |== length ==| COMMIT
     *
     *  goodUpToLsn = previousLsn               lsn = flushedLsn
     *       v                                   v
     *  good |  bad, of unknown length           | COMMIT
     * </pre>
     */
    private boolean follows(long previousLsn, long lsn, long flushedLsn) {
        if (previousLsn == layout.recordStart(goodUpToLsn) && layout.recordStart(flushedLsn) == lsn) {
            return true;
        }
        if (previousLsn % LogLayout.RECORD_ALIGNMENT != 0 || !glance.tryLoad(LogLayout.pageStart(previousLsn))) {
            return false;
        }
        long length = glance.recordLengthAt(offsetOnPage(previousLsn));
        return length <= lsn - previousLsn && layout.recordStart(layout.recordEnd(previousLsn, (int) length)) == lsn;
    }

    private byte[] bytesAt(long lsn) {
        byte[] record = new byte[COMMIT_RECORD_LENGTH];
        int onThisPage = Math.min(record.length, LogLayout.roomOnPage(lsn));
        pages.copy(offsetOnPage(lsn), record, 0, onThisPage);
        long nextPageLsn = LogLayout.pageStart(lsn) + PAGE_SIZE;
        if (onThisPage < record.length && glance.tryLoad(nextPageLsn)) {
            glance.copy(layout.pageHeaderSize(nextPageLsn), record, onThisPage, record.length - onThisPage);
        }
        return record;
    }

    private static int offsetOnPage(long lsn) {
        return (int) (lsn - LogLayout.pageStart(lsn));
    }
}
