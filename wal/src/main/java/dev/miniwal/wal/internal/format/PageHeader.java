package dev.miniwal.wal.internal.format;

import static dev.miniwal.wal.internal.format.LogLayout.PAGE_SIZE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;
import static org.agrona.BitUtil.SIZE_OF_SHORT;

import java.util.Set;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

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

    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[0]);

    public PageHeader wrap(DirectBuffer pages, int offset) {
        buffer.wrap(pages, offset, LONG_SIZE);
        return this;
    }

    /** Writes the header of a zeroed page. */
    public void initialize(LogIdentity log, long pageLsn) {
        buffer.putShort(MAGIC_OFFSET, (short) log.magic(), LITTLE_ENDIAN);
        buffer.putInt(TIMELINE_OFFSET, log.timeline(), LITTLE_ENDIAN);
        buffer.putLong(ADDRESS_OFFSET, pageLsn, LITTLE_ENDIAN);
        addFlag(BACKUP_REMOVABLE);
        if (log.layout().offsetInSegment(pageLsn) == 0) {
            addFlag(LONG_HEADER);
            buffer.putLong(SYSTEM_ID_OFFSET, log.systemId(), LITTLE_ENDIAN);
            buffer.putInt(SEGMENT_SIZE_OFFSET, log.layout().segmentSize(), LITTLE_ENDIAN);
            buffer.putInt(PAGE_SIZE_OFFSET, PAGE_SIZE, LITTLE_ENDIAN);
        }
    }

    public void continueRecord(int remainingLength) {
        addFlag(CONTINUES_RECORD);
        buffer.putInt(REMAINING_LENGTH_OFFSET, remainingLength, LITTLE_ENDIAN);
    }

    public void addFlag(int flag) {
        buffer.putShort(FLAGS_OFFSET, (short) (flags() | flag), LITTLE_ENDIAN);
    }

    public int magic() {
        return Short.toUnsignedInt(buffer.getShort(MAGIC_OFFSET, LITTLE_ENDIAN));
    }

    public int flags() {
        return Short.toUnsignedInt(buffer.getShort(FLAGS_OFFSET, LITTLE_ENDIAN));
    }

    public boolean has(int flag) {
        return (flags() & flag) != 0;
    }

    public int timeline() {
        return buffer.getInt(TIMELINE_OFFSET, LITTLE_ENDIAN);
    }

    public long address() {
        return buffer.getLong(ADDRESS_OFFSET, LITTLE_ENDIAN);
    }

    public long remainingLength() {
        return Integer.toUnsignedLong(buffer.getInt(REMAINING_LENGTH_OFFSET, LITTLE_ENDIAN));
    }

    public long systemId() {
        return buffer.getLong(SYSTEM_ID_OFFSET, LITTLE_ENDIAN);
    }

    public int segmentSize() {
        return buffer.getInt(SEGMENT_SIZE_OFFSET, LITTLE_ENDIAN);
    }

    public int pageSize() {
        return buffer.getInt(PAGE_SIZE_OFFSET, LITTLE_ENDIAN);
    }
}
