package dev.miniwal.database.internal.function;

import dev.miniwal.database.sql.Notice;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.wal.LogRecord;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** What a running statement may know of its session, and do to it. */
public interface Context {
    Engine engine();

    /** The current transaction. */
    StorageSession storage();

    Settings settings();

    /** A null value means the default. */
    void setSetting(String name, @Nullable String value, boolean forTransaction);

    ZoneId zone();

    Instant transactionStart();

    void notice(Notice notice);

    boolean isCancelled();

    /** Throws if the statement was cancelled or the engine has stopped. Every long loop calls it. */
    void checkCancelled();

    /** Throws in a read-only transaction. */
    void checkWritable(String command);

    /** Whether an unfinished query of this session reads the table. */
    boolean isReading(String table);

    /** Gives a table's record its words. */
    LogRecord describe(LogRecord record);

    /** When the engine's counters were last zero. */
    Instant openedAt();
}
