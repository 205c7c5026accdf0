package dev.miniwal.cli.internal;

import dev.miniwal.wal.LogRecord;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Says every two seconds how far a reading of the log has come. Short work prints nothing. */
public final class Progress implements Consumer<LogRecord> {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final PrintWriter err;
    private long reportedNanos = System.nanoTime();
    private long records;

    public Progress(PrintWriter err) {
        this.err = err;
    }

    @Override
    public void accept(LogRecord record) {
        records++;
        if (System.nanoTime() - reportedNanos >= PAUSE_NANOS) {
            reportedNanos = System.nanoTime();
            err.println("reading the log: " + records + " records, up to " + record.end());
        }
    }
}
