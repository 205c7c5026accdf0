package dev.miniwal.recovery.spi;

import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.function.Consumer;

/** Where a recovery gets its records. Mostly that is the {@link LocalLog}. PostgreSQL chooses in {@code ReadRecord}. */
public interface RecordSource {
    /** Reads to the end and judges it, showing each record to the visitor. It changes nothing. */
    Survey survey(Consumer<LogRecord> visitor);

    /** The segments, for the second reading. */
    SegmentSource open();
}
