package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_INT;

import java.nio.ByteBuffer;

/**
 * The main data of a checkpoint record: 88 bytes, of which the control file keeps a copy. The fields that PostgreSQL
 * has and miniwal lacks, such as object ids and multixacts, are zero.
 *
 * <p>In PostgreSQL it is the struct {@code CheckPoint}. The field that matters most is the redo point, where recovery
 * starts.
 *
 * @param walLevel 0 minimal, 1 replica, 2 logical
 * @param nextXid the next transaction id, with its epoch in the high half
 */
public record CheckpointPayload(
        long redoLsn,
        int timeline,
        int previousTimeline,
        boolean fullPageWrites,
        int walLevel,
        long nextXid,
        long unixSeconds) {
    public static final int SIZE = 88;

    private static final int REDO_OFFSET = 0;
    private static final int TIMELINE_OFFSET = 8;
    private static final int PREVIOUS_TIMELINE_OFFSET = 12;
    private static final int FULL_PAGE_WRITES_OFFSET = 16;
    private static final int WAL_LEVEL_OFFSET = 20;
    private static final int NEXT_XID_OFFSET = 24;
    private static final int TIME_OFFSET = 64;

    public byte[] encode() {
        return ByteBuffer.allocate(SIZE)
                .order(LITTLE_ENDIAN)
                .putLong(REDO_OFFSET, redoLsn)
                .putInt(TIMELINE_OFFSET, timeline)
                .putInt(PREVIOUS_TIMELINE_OFFSET, previousTimeline)
                .put(FULL_PAGE_WRITES_OFFSET, (byte) (fullPageWrites ? 1 : 0))
                .putInt(WAL_LEVEL_OFFSET, walLevel)
                .putLong(NEXT_XID_OFFSET, nextXid)
                .putLong(TIME_OFFSET, unixSeconds)
                .array();
    }

    public static CheckpointPayload decode(ByteBuffer data) {
        return new CheckpointPayload(
                data.getLong(REDO_OFFSET),
                data.getInt(TIMELINE_OFFSET),
                data.getInt(PREVIOUS_TIMELINE_OFFSET),
                data.get(FULL_PAGE_WRITES_OFFSET) != 0,
                data.getInt(WAL_LEVEL_OFFSET),
                data.getLong(NEXT_XID_OFFSET),
                data.getLong(TIME_OFFSET));
    }

    /** The main data of CHECKPOINT_REDO, which is the level alone. */
    public static byte[] encodeRedoMark(int walLevel) {
        return ByteBuffer.allocate(SIZE_OF_INT)
                .order(LITTLE_ENDIAN)
                .putInt(walLevel)
                .array();
    }

    public CheckpointPayload withNextXid(long xid) {
        return new CheckpointPayload(redoLsn, timeline, previousTimeline, fullPageWrites, walLevel, xid, unixSeconds);
    }
}
