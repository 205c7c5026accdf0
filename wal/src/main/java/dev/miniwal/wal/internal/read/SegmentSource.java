package dev.miniwal.wal.internal.read;

import java.nio.ByteBuffer;
import java.util.List;

/** Where a reader finds segments: a directory such as {@code pg_wal}, or an archive. For one thread. */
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
