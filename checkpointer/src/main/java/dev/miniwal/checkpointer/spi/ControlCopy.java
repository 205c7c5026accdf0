package dev.miniwal.checkpointer.spi;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.agrona.BitUtil.SIZE_OF_INT;

import dev.miniwal.checkpointer.spi.ControlData.Cut;
import dev.miniwal.checkpointer.spi.ControlData.MinRecoveryPoint;
import dev.miniwal.checkpointer.spi.ControlData.Owner;
import dev.miniwal.checkpointer.spi.ControlData.Recorded;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * One of the control file's two copies of its data. It fills one sector, little-endian:
 *
 * <pre>
 *    0  "miniwal\0"            32  u64 flags: 1 shut down, 2 state saved     72  u64 consistent at
 *    8  u32 format version     40  u64 checkpoint start                      80  u64 its timeline
 *   12  u32 segment size       48  u64 checkpoint end                        88  the checkpoint record's 88 bytes
 *   16  u64 generation         56  u64 cut at                               176  u8 length, name of the state
 *   24  u64 system id          64  u64 resume at                            508  CRC-32C of all before it
 * </pre>
 *
 * <p>Every later format keeps the first twelve bytes and the checksum where they are.
 *
 * <p>PostgreSQL's {@code ControlFileData} has another layout, so neither can open the other's directory.
 *
 * @param generation counts the updates, so that the newer of two intact copies can be told
 */
record ControlCopy(long generation, ControlData data) {
    static final int SIZE = 512;

    private static final ByteBuffer MAGIC =
            ByteBuffer.wrap("miniwal\0".getBytes(UTF_8)).asReadOnlyBuffer();
    private static final int CRC_OFFSET = SIZE - SIZE_OF_INT;
    private static final int SHUT_DOWN = 1;
    private static final int STATE_SAVED = 2;

    ByteBuffer encode() {
        byte[] stateName = data.owner().name().getBytes(UTF_8);
        ByteBuffer sector = ByteBuffer.allocate(SIZE)
                .order(LITTLE_ENDIAN)
                .put(MAGIC.duplicate())
                .putInt(ControlFile.FORMAT_VERSION)
                .putInt(data.segmentSize())
                .putLong(generation)
                .putLong(data.systemId())
                .putLong((data.shutDown() ? SHUT_DOWN : 0) | (data.owner().saved() ? STATE_SAVED : 0))
                .putLong(data.recorded().startLsn())
                .putLong(data.recorded().endLsn())
                .putLong(data.cut().atLsn())
                .putLong(data.cut().resumeLsn())
                .putLong(data.minRecoveryPoint().lsn())
                .putLong(data.minRecoveryPoint().timeline())
                .put(data.checkpoint().encode())
                .put((byte) stateName.length)
                .put(stateName);
        return sector.putInt(CRC_OFFSET, checksum(sector)).clear();
    }

    /** Empty if the copy is torn or damaged. One that is intact and of another format is refused. */
    static Optional<ControlCopy> decode(ByteBuffer sector, Path file) {
        if (!sector.slice(0, MAGIC.capacity()).equals(MAGIC) || sector.getInt(CRC_OFFSET) != checksum(sector)) {
            return Optional.empty();
        }
        int version = sector.position(MAGIC.capacity()).getInt();
        if (version != ControlFile.FORMAT_VERSION) {
            throw new WalException("\"" + file + "\" is in format " + version + ", and this miniwal reads only format "
                    + ControlFile.FORMAT_VERSION + "; open it with the release that wrote it, or a later one");
        }
        int segmentSize = sector.getInt();
        long generation = sector.getLong();
        long systemId = sector.getLong();
        long flags = sector.getLong();
        long checkpointLsn = sector.getLong();
        long checkpointEndLsn = sector.getLong();
        Cut cut = new Cut(sector.getLong(), sector.getLong());
        MinRecoveryPoint minRecoveryPoint = new MinRecoveryPoint(sector.getLong(), (int) sector.getLong());
        CheckpointPayload checkpoint = CheckpointPayload.decode(take(sector, CheckpointPayload.SIZE));
        String stateName =
                UTF_8.decode(take(sector, Byte.toUnsignedInt(sector.get()))).toString();
        ControlData data = new ControlData(
                systemId,
                segmentSize,
                (flags & SHUT_DOWN) != 0,
                new Recorded(checkpointLsn, checkpointEndLsn, checkpoint),
                new Owner(stateName, (flags & STATE_SAVED) != 0),
                cut,
                minRecoveryPoint);
        return Optional.of(new ControlCopy(generation, data));
    }

    private static ByteBuffer take(ByteBuffer sector, int length) {
        ByteBuffer part = sector.slice(sector.position(), length).order(LITTLE_ENDIAN);
        sector.position(sector.position() + length);
        return part;
    }

    private static int checksum(ByteBuffer sector) {
        CRC32C checksum = new CRC32C();
        checksum.update(sector.slice(0, CRC_OFFSET));
        return (int) checksum.getValue();
    }
}
