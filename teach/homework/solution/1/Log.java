package kv;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Records, one after another. Each is its payload's length, then the payload. */
final class Log implements Closeable {
    private static final int HEADER = 4;

    private final FileChannel file;
    private long end;

    /** Replays the log, and gets ready to append to it. */
    Log(Path directory, Consumer<byte[]> redo) throws IOException {
        file = Disk.open(directory.resolve("log"));
        for (byte[] payload = read(end); payload != null; payload = read(end)) {
            end += HEADER + payload.length;
            redo.accept(payload);
        }
    }

    void append(byte[] payload) throws IOException {
        ByteBuffer record = ByteBuffer.allocate(HEADER + payload.length);
        record.putInt(payload.length).put(payload);
        Disk.write(file, end, record.flip());
        end += record.limit();
    }

    void flush() throws IOException {
        file.force(false);
    }

    /** The payload of the record that starts here, or null if the log ends here. */
    private byte[] read(long position) throws IOException {
        int length = Disk.read(file, position, HEADER).getInt();
        return length == 0 ? null : Disk.read(file, position + HEADER, length).array();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
