package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import java.nio.ByteBuffer;

/**
 * The main data of RESTORE_POINT.
 *
 * <pre>
 *  | i64 timestamp | name, padded with NULs to 64 bytes |
 * </pre>
 *
 * <p>It is PostgreSQL's {@code xl_restore_point}. The core only describes the record.
 */
public record RestorePointPayload(long timestamp, String name) {
    public static final int MAX_NAME_BYTES = 63;

    public byte[] encode() {
        return ByteBuffer.allocate(SIZE_OF_LONG + MAX_NAME_BYTES + 1)
                .order(LITTLE_ENDIAN)
                .putLong(timestamp)
                .put(name.getBytes(UTF_8))
                .array();
    }

    public static RestorePointPayload decode(ByteBuffer data) {
        long timestamp = data.getLong();
        String padded = UTF_8.decode(data).toString();
        return new RestorePointPayload(timestamp, padded.substring(0, padded.indexOf('\0')));
    }
}
