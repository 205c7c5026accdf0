package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import java.nio.ByteBuffer;

/**
 * The main data of BACKUP_END: the u64 redo point at which the backup began.
 *
 * <p>PostgreSQL writes the same bytes for {@code XLOG_BACKUP_END}. The core only describes the record.
 */
public record BackupEndPayload(long startLsn) {
    public byte[] encode() {
        return ByteBuffer.allocate(SIZE_OF_LONG)
                .order(LITTLE_ENDIAN)
                .putLong(startLsn)
                .array();
    }

    public static BackupEndPayload decode(ByteBuffer data) {
        return new BackupEndPayload(data.getLong());
    }
}
