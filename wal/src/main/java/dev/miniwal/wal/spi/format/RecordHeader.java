package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_BYTE;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * A flyweight over the header that opens each record.
 *
 * <pre>
 *  0                 4                 8
 *  +-----------------+-----------------+
 *  | total length    | transaction id  |  the only bytes sure to be on the record's first page
 *  +-----------------+-----------------+
 *  | start of the previous record      |
 *  +----+----+-------+-----------------+
 *  |info|rmgr| zeros | CRC-32C         |
 *  +----+----+-------+-----------------+  24
 * </pre>
 *
 * <p>The checksum covers the body first and the header last. So an inserter can sum the body before it reserves
 * space, when it does not yet know the previous record.
 *
 * <p>In PostgreSQL: {@code XLogRecord}.
 */
public final class RecordHeader {
    private static final int TOTAL_LENGTH_OFFSET = 0;
    private static final int XID_OFFSET = TOTAL_LENGTH_OFFSET + SIZE_OF_INT;
    private static final int PREVIOUS_OFFSET = XID_OFFSET + SIZE_OF_INT;
    private static final int INFO_OFFSET = PREVIOUS_OFFSET + SIZE_OF_LONG;
    private static final int RESOURCE_MANAGER_OFFSET = INFO_OFFSET + SIZE_OF_BYTE;
    private static final int CRC_OFFSET = INFO_OFFSET + SIZE_OF_INT;
    public static final int SIZE = CRC_OFFSET + SIZE_OF_INT;

    /** The bits of the info byte that hold the record's type. */
    public static final int TYPE_MASK = 0xF0;

    private final byte[] record;
    private final ByteBuffer buffer;

    /** Wraps an array that starts with a header. */
    public RecordHeader(byte[] record) {
        this.record = record;
        this.buffer = ByteBuffer.wrap(record).order(LITTLE_ENDIAN);
    }

    /** Reads the length of the record that starts at an offset, whether or not the rest of its header follows. */
    public static long totalLengthAt(ByteBuffer page, int offset) {
        return Integer.toUnsignedLong(page.getInt(offset + TOTAL_LENGTH_OFFSET));
    }

    public void initialize(int totalLength, int xid, int resourceManager, int type) {
        buffer.putInt(TOTAL_LENGTH_OFFSET, totalLength);
        buffer.putInt(XID_OFFSET, xid);
        buffer.put(INFO_OFFSET, (byte) type);
        buffer.put(RESOURCE_MANAGER_OFFSET, (byte) resourceManager);
    }

    /** Links the record to the one before it, and completes a checksum that has seen the body. */
    public void seal(long previousLsn, CRC32C bodySum) {
        buffer.putLong(PREVIOUS_OFFSET, previousLsn);
        buffer.putInt(CRC_OFFSET, finish(bodySum));
    }

    /** Whether the checksum is right, for an array that holds the whole record. */
    public boolean checksumMatches() {
        CRC32C bodySum = new CRC32C();
        bodySum.update(record, SIZE, totalLength() - SIZE);
        return finish(bodySum) == buffer.getInt(CRC_OFFSET);
    }

    private int finish(CRC32C bodySum) {
        bodySum.update(record, 0, CRC_OFFSET);
        return (int) bodySum.getValue();
    }

    public int totalLength() {
        return buffer.getInt(TOTAL_LENGTH_OFFSET);
    }

    public long xid() {
        return Integer.toUnsignedLong(buffer.getInt(XID_OFFSET));
    }

    public long previousLsn() {
        return buffer.getLong(PREVIOUS_OFFSET);
    }

    public int type() {
        return buffer.get(INFO_OFFSET) & TYPE_MASK;
    }

    public int resourceManager() {
        return Byte.toUnsignedInt(buffer.get(RESOURCE_MANAGER_OFFSET));
    }
}
