package dev.miniwal.wal.spi.format;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;
import static org.agrona.BitUtil.SIZE_OF_SHORT;

import java.nio.ByteBuffer;
import java.util.Set;

/**
 * A flyweight over the header that opens each page of the log.
 *
 * <pre>
 *  0        2        4                 8
 *  +--------+--------+-----------------+
 *  | magic  | flags  | timeline        |
 *  +--------+--------+-----------------+
 *  | address: the LSN of this page     |
 *  +-----------------+-----------------+
 *  | remaining length| zeros           |  what is still to come of a record begun earlier
 *  +=================+=================+  24: the rest is on a segment's first page only
 *  | system id                         |
 *  +-----------------+-----------------+
 *  | segment size    | page size       |
 *  +-----------------+-----------------+  40
 * </pre>
 *
 * <p>In PostgreSQL: {@code XLogPageHeaderData} and {@code XLogLongPageHeaderData}. The address is what tells a fresh
 * page from one that a reused file still holds.
 */
public final class PageHeader {
    public static final int MAGIC_18 = 0xD118;

    /** The magics of PostgreSQL 15 to 18, whose pages and records are all framed alike. */
    public static final Set<Integer> READABLE_MAGICS = Set.of(0xD110, 0xD113, 0xD116, MAGIC_18);

    /** The page opens with the rest of a record. */
    public static final int CONTINUES_RECORD = 0x1;

    public static final int LONG_HEADER = 0x2;

    /** No base backup was running. Readers ignore it. */
    public static final int BACKUP_REMOVABLE = 0x4;

    /** A record should have continued here, but was torn by a crash and given up. */
    public static final int ABANDONS_RECORD = 0x8;

    public static final int KNOWN_FLAGS = CONTINUES_RECORD | LONG_HEADER | BACKUP_REMOVABLE | ABANDONS_RECORD;

    private static final int MAGIC_OFFSET = 0;
    private static final int FLAGS_OFFSET = MAGIC_OFFSET + SIZE_OF_SHORT;
    private static final int TIMELINE_OFFSET = FLAGS_OFFSET + SIZE_OF_SHORT;
    private static final int ADDRESS_OFFSET = TIMELINE_OFFSET + SIZE_OF_INT;
    private static final int REMAINING_LENGTH_OFFSET = ADDRESS_OFFSET + SIZE_OF_LONG;
    public static final int SHORT_SIZE = REMAINING_LENGTH_OFFSET + SIZE_OF_LONG;
    private static final int SYSTEM_ID_OFFSET = SHORT_SIZE;
    private static final int SEGMENT_SIZE_OFFSET = SYSTEM_ID_OFFSET + SIZE_OF_LONG;
    private static final int PAGE_SIZE_OFFSET = SEGMENT_SIZE_OFFSET + SIZE_OF_INT;
    public static final int LONG_SIZE = PAGE_SIZE_OFFSET + SIZE_OF_INT;

    private final ByteBuffer buffer;
    private int start;

    /** Views a buffer of pages, at first the one at its start. */
    public PageHeader(ByteBuffer pages) {
        this.buffer = pages.duplicate().clear().order(LITTLE_ENDIAN);
    }

    /** Moves to the page at an offset in the buffer. */
    public PageHeader at(int offset) {
        start = offset;
        return this;
    }

    /** Writes the header of a zeroed page. */
    public void initialize(LogIdentity identity, long pageLsn) {
        buffer.putShort(start + MAGIC_OFFSET, (short) identity.magic());
        buffer.putInt(start + TIMELINE_OFFSET, identity.timeline());
        buffer.putLong(start + ADDRESS_OFFSET, pageLsn);
        addFlag(BACKUP_REMOVABLE);
        if (identity.layout().offsetInSegment(pageLsn) == 0) {
            addFlag(LONG_HEADER);
            buffer.putLong(start + SYSTEM_ID_OFFSET, identity.systemId());
            buffer.putInt(start + SEGMENT_SIZE_OFFSET, identity.layout().segmentSize());
            buffer.putInt(start + PAGE_SIZE_OFFSET, PAGE_SIZE);
        }
    }

    public void continueRecord(int remainingLength) {
        addFlag(CONTINUES_RECORD);
        buffer.putInt(start + REMAINING_LENGTH_OFFSET, remainingLength);
    }

    public void addFlag(int flag) {
        buffer.putShort(start + FLAGS_OFFSET, (short) (flags() | flag));
    }

    public int magic() {
        return Short.toUnsignedInt(buffer.getShort(start + MAGIC_OFFSET));
    }

    public int flags() {
        return Short.toUnsignedInt(buffer.getShort(start + FLAGS_OFFSET));
    }

    public boolean has(int flag) {
        return (flags() & flag) != 0;
    }

    public int timeline() {
        return buffer.getInt(start + TIMELINE_OFFSET);
    }

    public long address() {
        return buffer.getLong(start + ADDRESS_OFFSET);
    }

    public long remainingLength() {
        return Integer.toUnsignedLong(buffer.getInt(start + REMAINING_LENGTH_OFFSET));
    }

    public long systemId() {
        return buffer.getLong(start + SYSTEM_ID_OFFSET);
    }

    public int segmentSize() {
        return buffer.getInt(start + SEGMENT_SIZE_OFFSET);
    }

    public int pageSize() {
        return buffer.getInt(start + PAGE_SIZE_OFFSET);
    }
}
