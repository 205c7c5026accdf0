package dev.miniwal.engine.internal.machine;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_INT;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.WalException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * The saved state, with the LSN of the last commit in it. Replay skips every commit up to that LSN, which is what lets
 * the state be saved at any moment after the redo point, and its changes be other than idempotent.
 *
 * <pre>
 *  | u64 LSN | content | CRC-32C of both |
 * </pre>
 */
public final class SnapshotFile {
    /** The JDK passes each read and write through native memory of its size, which the thread then keeps. */
    private static final int CHUNK_BYTES = 1 << 20;

    private final long lsn;
    private final byte[] content;

    SnapshotFile(long lsn, byte[] content) {
        this.lsn = lsn;
        this.content = content;
    }

    public static Optional<SnapshotFile> read(Disk disk, Path path) {
        if (!disk.exists(path)) {
            return Optional.empty();
        }
        ByteBuffer bytes = readInChunks(disk, path);
        int contentLength = bytes.capacity() - SIZE_OF_LONG - SIZE_OF_INT;
        if (contentLength >= 0) {
            long lsn = bytes.getLong();
            byte[] content = new byte[contentLength];
            SnapshotFile snapshot = new SnapshotFile(lsn, content);
            if (bytes.get(content).getInt() == snapshot.checksum()) {
                return Optional.of(snapshot);
            }
        }
        throw new WalException("the saved state \"" + path + "\" is damaged: its checksum is wrong");
    }

    /** Reads a snapshot that a checkpoint is known to have saved. */
    public static SnapshotFile require(Disk disk, Path path) {
        return read(disk, path).orElseThrow(() -> new WalException("the saved state \"" + path + "\" is missing"));
    }

    private static ByteBuffer readInChunks(Disk disk, Path path) {
        try (DiskFile file = disk.open(path, StandardOpenOption.READ)) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(file.size()));
            for (long offset = 0; offset < bytes.capacity(); offset += CHUNK_BYTES) {
                file.read(bytes.slice((int) offset, (int) Math.min(CHUNK_BYTES, bytes.capacity() - offset)), offset);
            }
            return bytes.order(LITTLE_ENDIAN);
        }
    }

    /** The position that the log must reach, because the saved state holds it. 0 if nothing is saved. */
    public static long lsnIn(Disk disk, Path path) {
        return read(disk, path).map(SnapshotFile::lsn).orElse(0L);
    }

    long lsn() {
        return lsn;
    }

    byte[] content() {
        return content;
    }

    /** A crash leaves the old snapshot or this one. Either will do, as the control file still names the old redo point. */
    void write(Disk disk, Path path, Checkpoint checkpoint) {
        disk.replace(path, file -> {
            file.write(lsnBytes(), 0);
            for (int offset = 0; offset < content.length; offset += CHUNK_BYTES) {
                file.write(
                        ByteBuffer.wrap(content, offset, Math.min(CHUNK_BYTES, content.length - offset)),
                        SIZE_OF_LONG + offset);
            }
            file.write(
                    ByteBuffer.allocate(SIZE_OF_INT).order(LITTLE_ENDIAN).putInt(0, checksum()),
                    SIZE_OF_LONG + content.length);
            checkpoint.sync(file::sync);
        });
    }

    private ByteBuffer lsnBytes() {
        return ByteBuffer.allocate(SIZE_OF_LONG).order(LITTLE_ENDIAN).putLong(0, lsn);
    }

    private int checksum() {
        CRC32C checksum = new CRC32C();
        checksum.update(lsnBytes());
        checksum.update(content);
        return (int) checksum.getValue();
    }
}
