package dev.miniwal.cli.internal.dump;

import dev.miniwal.wal.LogRecord;
import java.io.IOException;

/** One form of output. */
interface RecordPrinter {
    void print(LogRecord record) throws IOException;

    /** Called once, after the last record. */
    default void finish() {}
}
