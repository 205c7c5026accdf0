package dev.miniwal.archive.spi.slot;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_BYTE;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.WalException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * A slot, and the file that bears its name.
 *
 * <pre>
 *  | u64 restart LSN | u8 1 if lost | [u64 first transaction | u64 confirmed LSN] | CRC-32C of all before it |
 * </pre>
 *
 * @param restartLsn 0 if it is unused; for a lost slot, where it stood
 * @param commits set for as long as the slot can give whole transactions
 */
public record Slot(String name, long restartLsn, boolean lost, Optional<Commits> commits) {
    /** Every transaction from {@code firstId} on that commits after {@code confirmedLsn} lies wholly past the restart LSN. */
    public record Commits(long firstId, long confirmedLsn) {}

    private static final int SHORT_SIZE = SIZE_OF_LONG + SIZE_OF_BYTE + SIZE_OF_INT;
    private static final int LONG_SIZE = SHORT_SIZE + 2 * SIZE_OF_LONG;

    public Slot(String name, long restartLsn, boolean lost) {
        this(name, restartLsn, lost, Optional.empty());
    }

    public boolean keepsLog() {
        return restartLsn != 0 && !lost;
    }

    byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(commits.isPresent() ? LONG_SIZE : SHORT_SIZE)
                .order(LITTLE_ENDIAN);
        bytes.putLong(restartLsn).put((byte) (lost ? 1 : 0));
        commits.ifPresent(known -> bytes.putLong(known.firstId).putLong(known.confirmedLsn));
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.array(), 0, bytes.position());
        return bytes.putInt((int) checksum.getValue()).array();
    }

    static Slot read(Disk disk, Path file) {
        byte[] bytes = disk.read(file);
        ByteBuffer fields = ByteBuffer.wrap(Arrays.copyOf(bytes, LONG_SIZE)).order(LITTLE_ENDIAN);
        Slot slot = new Slot(
                file.getFileName().toString(),
                fields.getLong(),
                fields.get() != 0,
                bytes.length == LONG_SIZE
                        ? Optional.of(new Commits(fields.getLong(), fields.getLong()))
                        : Optional.empty());
        if (!Arrays.equals(slot.encode(), bytes)) {
            throw new WalException(
                    "the replication slot \"" + file + "\" is damaged; deleting that file drops the slot");
        }
        return slot;
    }
}
