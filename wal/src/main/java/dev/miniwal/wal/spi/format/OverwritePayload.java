package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import java.nio.ByteBuffer;

/**
 * The main data of OVERWRITE_CONTRECORD, the first record on the page where a torn record was given up.
 *
 * <pre>
 *  | u64 start of the torn record | i64 timestamp |
 * </pre>
 *
 * <p>It is PostgreSQL's {@code xl_overwrite_contrecord}.
 */
public record OverwritePayload(long tornLsn, long timestamp) {
    public byte[] encode() {
        return ByteBuffer.allocate(2 * SIZE_OF_LONG)
                .order(LITTLE_ENDIAN)
                .putLong(tornLsn)
                .putLong(timestamp)
                .array();
    }

    public static OverwritePayload decode(ByteBuffer data) {
        return new OverwritePayload(data.getLong(), data.getLong());
    }
}
