package dev.miniwal.checkpointer.internal.slot;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_BYTE;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.WalException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * A slot, and the file that bears its name.
 *
 * <pre>
 *  | u64 restart LSN | u8 1 if lost | CRC-32C of both |
 * </pre>
 *
 * @param restartLsn 0 if it is unused; for a lost slot, where it stood
 */
public record Slot(String name, long restartLsn, boolean lost) {
    private static final int CRC_OFFSET = SIZE_OF_LONG + SIZE_OF_BYTE;
    private static final int SIZE = CRC_OFFSET + SIZE_OF_INT;

    public boolean keepsLog() {
        return restartLsn != 0 && !lost;
    }

    byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(SIZE)
                .order(LITTLE_ENDIAN)
                .putLong(restartLsn)
                .put((byte) (lost ? 1 : 0));
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, CRC_OFFSET);
        return bytes.putInt((int) checksum.getValue()).array();
    }

    static Slot read(Disk disk, Path file) {
        byte[] bytes = disk.read(file);
        ByteBuffer fields = ByteBuffer.wrap(Arrays.copyOf(bytes, SIZE)).order(LITTLE_ENDIAN);
        Slot slot = new Slot(file.getFileName().toString(), fields.getLong(), fields.get() != 0);
        if (!Arrays.equals(slot.encode(), bytes)) {
            throw new WalException(
                    "the replication slot \"" + file + "\" is damaged; deleting that file drops the slot");
        }
        return slot;
    }
}
