package dev.miniwal.wal.internal.write;

import static dev.miniwal.wal.internal.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.format.PageHeader;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The log's buffers: a ring of pages, in which a position's place follows from its LSN alone.
 *
 * <p>Inserters copy into disjoint ranges with no lock. A page is reused once its old occupant has been written.
 */
final class PageRing {
    private final LogIdentity log;
    private final int capacity;
    private final UnsafeBuffer pages;
    private final PageHeader header = new PageHeader();

    /** The writer's view of the same memory, used under the write lock. */
    private final ByteBuffer outgoing;

    /** Pages below this have been zeroed and given their header. Changed under the monitor. */
    private volatile long openedLsn;

    PageRing(LogIdentity log, int capacity, long firstPageLsn) {
        this.log = log;
        this.capacity = capacity;
        this.outgoing = ByteBuffer.allocateDirect(capacity);
        this.pages = new UnsafeBuffer(outgoing);
        this.openedLsn = firstPageLsn;
    }

    boolean isOpen(long pageLsn) {
        return pageLsn < openedLsn;
    }

    /** How far the log must have been written before a page can take over its place in the ring. */
    long evictionLsn(long pageLsn) {
        return pageLsn + PAGE_SIZE - capacity;
    }

    /** Readies every page up to this one, whose {@link #evictionLsn} the writer must have passed. */
    synchronized void open(long pageLsn) {
        for (long lsn = openedLsn; lsn <= pageLsn; lsn += PAGE_SIZE) {
            pages.setMemory(indexOf(lsn), PAGE_SIZE, (byte) 0);
            header.wrap(pages, indexOf(lsn)).initialize(log, lsn);
            openedLsn = lsn + PAGE_SIZE;
        }
    }

    synchronized void continueRecord(long pageLsn, int remainingLength) {
        header.wrap(pages, indexOf(pageLsn)).continueRecord(remainingLength);
    }

    synchronized void abandonRecord(long pageLsn) {
        header.wrap(pages, indexOf(pageLsn)).addFlag(PageHeader.ABANDONS_RECORD);
    }

    void eraseHeader(long pageLsn) {
        pages.setMemory(indexOf(pageLsn), PageHeader.SHORT_SIZE, (byte) 0);
    }

    void put(long lsn, byte[] bytes, int offset, int length) {
        pages.putBytes(indexOf(lsn), bytes, offset, length);
    }

    /** The first position after this one at which the ring wraps around. */
    long wrapAfter(long lsn) {
        return lsn - indexOf(lsn) + capacity;
    }

    /** A range that does not wrap, valid until the next call. */
    ByteBuffer range(long fromLsn, long toLsn) {
        int index = indexOf(fromLsn);
        return outgoing.limit(index + (int) (toLsn - fromLsn)).position(index);
    }

    private int indexOf(long lsn) {
        return (int) (lsn % capacity);
    }
}
