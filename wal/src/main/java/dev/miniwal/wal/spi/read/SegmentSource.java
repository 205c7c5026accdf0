package dev.miniwal.wal.spi.read;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * Where a reader finds segments: in {@code pg_wal}, or wherever else copies of them are kept. For one thread.
 *
 * <p>In PostgreSQL this is the reader's {@code page_read} callback.
 */
public interface SegmentSource extends AutoCloseable {
    /** What {@link #read} returns if the source has no such segment. */
    int MISSING = -1;

    /** The names of the files that the source holds, sorted. Some may not be segments. */
    List<String> fileNames();

    /** Fills the buffer from a segment, and returns the number of bytes read, which is less if the file ends. */
    int read(String fileName, int offset, ByteBuffer target);

    @Override
    void close();
}
