package dev.miniwal.database.internal.function;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Sequences;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.ObjectName;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.replication.spi.Replication;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.wal.LogRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a running statement may know of its session, and do to it. */
public interface Context extends Style {
    Engine engine();

    Replication replication();

    /** The current transaction. */
    StorageSession storage();

    /** It may be out of date: see {@link Catalog#refresh}. */
    Catalog catalog();

    SearchPath searchPath();

    Sequences sequences();

    Library functions();

    /** The computed relations. */
    Library views();

    Memory memory();

    Settings settings();

    /** A null value means the default. */
    void setSetting(String name, @Nullable String value, boolean forTransaction);

    /** The names that the client logged in with. Any are let in. */
    String user();

    String databaseName();

    /** Tells the sessions of one open database apart. */
    int sessionNumber();

    Instant statementStart();

    void notice(Notice notice);

    boolean isCancelled();

    /** Throws if the statement was cancelled, has run out of time, or the engine has stopped. Every long loop calls it. */
    void checkCancelled();

    /** Throws in a read-only transaction. */
    void checkWritable(String command);

    /** When the engine's counters were last zero. */
    Instant openedAt();

    CounterResets counterResets();

    /** Gives a table's record its words. */
    LogRecord describe(LogRecord record);

    @Override
    default ObjectName objectNamed(Base kind, String name) {
        return ObjectNames.named(kind, name, this);
    }

    @Override
    default ObjectName objectNumbered(Base kind, long oid) {
        return ObjectNames.numbered(kind, oid, this);
    }
}
