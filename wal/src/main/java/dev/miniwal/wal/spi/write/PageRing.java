package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.PageHeader;
import java.nio.ByteBuffer;

/**
 * The log's buffers: a ring of pages, in which a position's place follows from its LSN alone.
 *
 * <p>Inserters copy into disjoint ranges with no lock. A page is reused once its old occupant has been written.
 *
 * <p>In PostgreSQL: the {@code wal_buffers}, and {@code AdvanceXLInsertBuffer}, which readies the next.
 */
final class PageRing {
    private static final byte[] BLANK_PAGE = new byte[PAGE_SIZE];

    private final LogIdentity identity;
    private final int capacity;
    private final ByteBuffer pages;
    private final PageHeader header;

    /** The writer's view of the same memory, used under the write lock. */
    private final ByteBuffer outgoing;

    /** Pages below this have been zeroed and given their header. Changed under the monitor. */
    private volatile long openedLsn;

    PageRing(LogIdentity identity, int capacity, long firstPageLsn) {
        this.identity = identity;
        this.capacity = capacity;
        this.pages = ByteBuffer.allocateDirect(capacity);
        this.header = new PageHeader(pages);
        this.outgoing = pages.duplicate();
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
            pages.put(indexOf(lsn), BLANK_PAGE);
            header.at(indexOf(lsn)).initialize(identity, lsn);
            openedLsn = lsn + PAGE_SIZE;
        }
    }

    synchronized void continueRecord(long pageLsn, int remainingLength) {
        header.at(indexOf(pageLsn)).continueRecord(remainingLength);
    }

    synchronized void abandonRecord(long pageLsn) {
        header.at(indexOf(pageLsn)).addFlag(PageHeader.ABANDONS_RECORD);
    }

    void eraseHeader(long pageLsn) {
        pages.put(indexOf(pageLsn), BLANK_PAGE, 0, PageHeader.SHORT_SIZE);
    }

    void put(long lsn, byte[] bytes, int offset, int length) {
        pages.put(indexOf(lsn), bytes, offset, length);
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
