package dev.miniwal.wal.spi.segment;

import dev.miniwal.host.spi.DiskFile;
import java.nio.ByteBuffer;

/**
 * Writes runs of zeros.
 *
 * <p>In PostgreSQL: {@code pg_pwrite_zeros}.
 */
public final class Zeros {
    private static final int CHUNK_BYTES = 256 << 10;
    private static final ByteBuffer CHUNK =
            ByteBuffer.allocateDirect(CHUNK_BYTES).asReadOnlyBuffer();

    private Zeros() {}

    public static void write(DiskFile file, long from, long to) {
        write(file, from, to, FillPace.FULL_SPEED);
    }

    static void write(DiskFile file, long from, long to, FillPace pace) {
        for (long offset = from; offset < to; offset += CHUNK_BYTES) {
            int length = (int) Math.min(CHUNK_BYTES, to - offset);
            file.write(CHUNK.slice(0, length), offset);
            pace.proceed(file, offset + length - from);
        }
    }
}
