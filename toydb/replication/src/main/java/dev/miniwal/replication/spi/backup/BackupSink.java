package dev.miniwal.replication.spi.backup;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a base backup goes. Paths start at the data directory, with {@code /} between their names. */
public interface BackupSink {
    /** The checkpoint is taken, and the copy will need the log from here on. */
    default void begin(long startLsn, int timeline) throws IOException {}

    void directory(String path) throws IOException;

    /** Just so many bytes follow, through {@link #write}. */
    void file(String path, long size) throws IOException;

    void write(ByteBuffer piece) throws IOException;
}
