package dev.miniwal.wal.internal.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import java.nio.ByteBuffer;

/** The main data of BACKUP_END: the u64 redo point at which the backup began. A copy is consistent from here on. */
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
