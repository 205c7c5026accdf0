package kv;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/** Records, one after another. Each is its payload's length, a checksum, then the payload. */
final class Log implements Closeable {
    private static final int HEADER = 8;

    private final FileChannel file;
    private long end;

    /** Replays the log, and gets ready to append to it. */
    Log(Path directory, Consumer<byte[]> redo) throws IOException {
        file = Disk.open(directory.resolve("log"));
        for (byte[] payload = read(end); payload != null; payload = read(end)) {
            end += HEADER + payload.length;
            redo.accept(payload);
        }
        // What lies beyond the end must not come back to life behind a new record.
        file.truncate(end);
        file.force(false);
    }

    void append(byte[] payload) throws IOException {
        ByteBuffer record = ByteBuffer.allocate(HEADER + payload.length);
        record.putInt(payload.length).putInt(checksum(payload)).put(payload);
        Disk.write(file, end, record.flip());
        end += record.limit();
    }

    void flush() throws IOException {
        file.force(false);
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
