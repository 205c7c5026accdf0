package kv;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32C;

/**
 * Records, one after another. Each is its payload's length, a checksum, then the payload. A record's LSN is the position
 * of its end. One thread at a time may append, while any number flush.
 */
final class Log implements Closeable {
    private static final int HEADER = 8;

    private final FileChannel file;
    private volatile long end;
    private long flushed; // Guarded by this.

    /** Replays the log, and gets ready to append to it. */
    Log(Path directory, ObjLongConsumer<byte[]> redo) throws IOException {
        file = Disk.open(directory.resolve("log"));
        for (byte[] payload = read(end); payload != null; payload = read(end)) {
            end += HEADER + payload.length;
            redo.accept(payload, end);
        }
        // What lies beyond the end must not come back to life behind a new record.
        file.truncate(end);
        file.force(false); // After a kill, what was replayed may be only in the page cache.
        flushed = end;
    }

    long append(byte[] payload) throws IOException {
        ByteBuffer record = ByteBuffer.allocate(HEADER + payload.length);
        record.putInt(payload.length).putInt(checksum(payload)).put(payload);
        Disk.write(file, end, record.flip());
        end += record.limit();
        return end;
    }

    /** Makes the log durable up to an LSN. Those who queue here during one sync all share the next. */
    synchronized void flush(long lsn) throws IOException {
        if (flushed < lsn) {
            long covered = end; // A sync promises nothing for what is appended after it begins.
            file.force(false);
            flushed = covered;
        }
    }

    /** The payload of the record that starts here, or null if the log ends here. */
    private byte[] read(long position) throws IOException {
        ByteBuffer header = Disk.read(file, position, HEADER);
        int length = header.getInt();
        if (length <= 0 || length > Changes.MOST_BYTES) {
            return null;
        }
        byte[] payload = Disk.read(file, position + HEADER, length).array();
        return header.getInt() == checksum(payload) ? payload : null;
    }

    private static int checksum(byte[] payload) {
        CRC32C crc = new CRC32C();
        crc.update(payload);
        return (int) crc.getValue();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
