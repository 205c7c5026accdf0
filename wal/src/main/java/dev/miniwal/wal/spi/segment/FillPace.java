package dev.miniwal.wal.spi.segment;

import dev.miniwal.host.spi.DiskFile;

/**
 * Lets whoever asked for a segment slow its making down, or give it up by throwing.
 *
 * <p>PostgreSQL always fills at full speed.
 */
@FunctionalInterface
public interface FillPace {
    FillPace FULL_SPEED = (file, bytesWritten) -> {};

    /** Called when the file is still empty, and again after each chunk of zeros. */
    void proceed(DiskFile file, long bytesWritten);
}
