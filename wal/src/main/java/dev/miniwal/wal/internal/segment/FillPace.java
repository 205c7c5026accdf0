package dev.miniwal.wal.internal.segment;

import dev.miniwal.host.spi.DiskFile;

/** Lets whoever asked for a segment slow its making down, or give it up by throwing. */
@FunctionalInterface
public interface FillPace {
    FillPace FULL_SPEED = (file, bytesWritten) -> {};

    /** Called when the file is still empty, and again after each chunk of zeros. */
    void proceed(DiskFile file, long bytesWritten);
}
