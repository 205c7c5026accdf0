package kv;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32C;

/**
 * Records, one after another. Each is its payload's length, a checksum, then the payload. A record's LSN is the position
 * of its end. One thread at a time may append, while any number flush.
 */
final class Log {
    private static final int HEADER = 8;

    private final Segments segments;
    private volatile long end;
    private long flushed; // Guarded by this.

    /** Replays the log from the redo point, and gets ready to append to it. */
    Log(Path directory, long redoPoint, ObjLongConsumer<byte[]> redo) throws IOException {
        segments = new Segments(directory);
        end = redoPoint;
        for (byte[] payload = read(end); payload != null; payload = read(end)) {
            end += HEADER + payload.length;
            redo.accept(payload, end);
        }
        segments.resumeAt(end); // What lies beyond must not come back to life behind a new record.
        flushed = end;
    }

    long end() {
        return end;
    }

    long append(byte[] payload) throws IOException {
        ByteBuffer record = ByteBuffer.allocate(HEADER + payload.length);
        record.putInt(payload.length).putInt(checksum(end, payload)).put(payload);
        segments.write(end, record.flip());
        end += record.limit();
        return end;
    }

    /** Makes the log durable up to an LSN. Those who queue here during one sync all share the next. */
    synchronized void flush(long lsn) throws IOException {
        if (flushed < lsn) {
            long covered = end; // A sync promises nothing for what is appended after it begins.
            segments.sync();
            flushed = covered;
        }
    }

    void recycleBefore(long redoPoint) throws IOException {
        segments.recycleBefore(redoPoint);
    }

    /** The payload of the record that starts here, or null if the log ends here. */
    private byte[] read(long position) throws IOException {
        ByteBuffer header = segments.read(position, HEADER);
        int length = header.getInt();
        if (length <= 0 || length > Changes.MOST_BYTES) {
            return null;
        }
        byte[] payload = segments.read(position + HEADER, length).array();
        return header.getInt() == checksum(position, payload) ? payload : null;
    }

    /** It covers the position, so a record from a segment's earlier life does not pass. */
    private static int checksum(long position, byte[] payload) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(0, position));
        crc.update(payload);
        return (int) crc.getValue();
    }
}
