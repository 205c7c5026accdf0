package dev.miniwal.wal.spi.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.agrona.BitUtil.SIZE_OF_BYTE;
import static org.agrona.BitUtil.SIZE_OF_LONG;

import dev.miniwal.wal.LogRecord;
import java.nio.ByteBuffer;

/**
 * The main data of COMMIT and ABORT: PostgreSQL's timestamp, and after a COMMIT's, our witness.
 *
 * <pre>
 *  | i64 timestamp | u64 witness |
 * </pre>
 *
 * <p>The witness is the end of the last record that was wholly flushed when the COMMIT was inserted. A power cut can
 * tear only what was not flushed, so a bad record below an intact witness is damage.
 *
 * <p>PostgreSQL's {@code xl_xact_commit} can also list subtransactions and dropped files. It has no witness, and its
 * readers pass over ours.
 */
public final class CommitPayload {
    private static final int TIMESTAMP_OFFSET = 0;
    private static final int WITNESS_OFFSET = TIMESTAMP_OFFSET + SIZE_OF_LONG;
    private static final int ABORT_SIZE = WITNESS_OFFSET;
    private static final int COMMIT_SIZE = WITNESS_OFFSET + SIZE_OF_LONG;

    /** Every COMMIT of ours is this long: a header, a tag and a length, then the payload. */
    public static final int COMMIT_RECORD_LENGTH = RecordHeader.SIZE + 2 * SIZE_OF_BYTE + COMMIT_SIZE;

    private CommitPayload() {}

    /** A buffer for {@link #commit} and {@link #abort}, to be used again and again. */
    public static ByteBuffer allocate() {
        return ByteBuffer.allocate(COMMIT_SIZE).order(LITTLE_ENDIAN);
    }

    public static ByteBuffer commit(ByteBuffer payload, long timestamp, long witnessLsn) {
        return payload.limit(COMMIT_SIZE).putLong(TIMESTAMP_OFFSET, timestamp).putLong(WITNESS_OFFSET, witnessLsn);
    }

    public static ByteBuffer abort(ByteBuffer payload, long timestamp) {
        return payload.limit(ABORT_SIZE).putLong(TIMESTAMP_OFFSET, timestamp);
    }

    public static long timestamp(LogRecord record) {
        return record.data().getLong(TIMESTAMP_OFFSET);
    }

    /** The witness in a record's bytes, or 0 if they are not an intact COMMIT of ours. */
    public static long witnessLsn(byte[] record) {
        RecordHeader header = new RecordHeader(record);
        boolean intactCommit = header.totalLength() == COMMIT_RECORD_LENGTH
                && header.resourceManager() == RecordKind.COMMIT.resourceManager()
                && header.type() == RecordKind.COMMIT.type()
                && header.checksumMatches();
        return intactCommit ? ByteBuffer.wrap(record).order(LITTLE_ENDIAN).getLong(record.length - SIZE_OF_LONG) : 0;
    }
}
