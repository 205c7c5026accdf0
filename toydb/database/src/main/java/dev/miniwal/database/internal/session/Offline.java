package dev.miniwal.database.internal.session;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Sequences;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.CounterResets;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.replication.spi.Replication;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.wal.LogRecord;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Stands in for a session where there is no engine: enough to read definitions and compute the keys of an index. */
public final class Offline implements Context {
    private final StorageSession storage;
    private final Catalog catalog;
    private final SearchPath searchPath;
    private final Memory memory = new Memory(Runtime.getRuntime().maxMemory() / 3);

    public Offline(StorageSession storage) {
        this.storage = storage;
        this.catalog = new Catalog(storage);
        this.searchPath = new SearchPath(catalog, () -> "public", this::user, 0);
    }

    @Override
    public Engine engine() {
        throw new IllegalStateException("no engine is running");
    }

    @Override
    public Replication replication() {
        throw new IllegalStateException("no engine is running");
    }

    @Override
    public Settings settings() {
        return engine().settings();
    }

    @Override
    public StorageSession storage() {
        return storage;
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public SearchPath searchPath() {
        return searchPath;
    }

    @Override
    public Sequences sequences() {
        return new Sequences(catalog);
    }

    @Override
    public Library functions() {
        return Builtins.FUNCTIONS;
    }

    @Override
    public Library views() {
        return Builtins.VIEWS;
    }

    @Override
    public Memory memory() {
        return memory;
    }

    @Override
    public void setSetting(String name, @Nullable String value, boolean forTransaction) {
        checkWritable("SET");
    }

    @Override
    public String user() {
        return "miniwal";
    }

    @Override
    public String databaseName() {
        return "miniwal";
    }

    @Override
    public int sessionNumber() {
        return 0;
    }

    @Override
    public ZoneId zone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Instant transactionStart() {
        return Instant.EPOCH;
    }

    @Override
    public Instant statementStart() {
        return Instant.EPOCH;
    }

    @Override
    public Instant openedAt() {
        return Instant.EPOCH;
    }

    @Override
    public void notice(Notice notice) {}

    @Override
    public boolean isCancelled() {
        return false;
    }

    @Override
    public void checkCancelled() {}

    @Override
    public void checkWritable(String command) {
        throw new IllegalStateException("a check writes nothing");
    }

    @Override
    public LogRecord describe(LogRecord record) {
        return record;
    }

    @Override
    public CounterResets counterResets() {
        return new CounterResets();
    }
}
