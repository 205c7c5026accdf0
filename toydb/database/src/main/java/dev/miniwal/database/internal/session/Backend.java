package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.CONNECTION_DOES_NOT_EXIST;
import static dev.miniwal.database.internal.SqlState.READ_ONLY_SQL_TRANSACTION;

import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.plan.Planner;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.table.Keys;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.storage.spi.DescribedRecord;
import dev.miniwal.storage.spi.Storage;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.wal.LogRecord;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a session's statements run against: its settings, its transaction and its tables. */
final class Backend implements Context {
    private final Engine engine;
    private final Instant openedAt;
    private final StorageSession storage;
    private final Tables tables;
    private final SessionSettings settings;
    private final Transactions transactions;
    private Consumer<Notice> notices = notice -> {};
    private boolean closed;
    private volatile boolean cancelled;

    Backend(Storage shared, Instant openedAt, boolean restricted) {
        this.engine = shared.engine();
        this.openedAt = openedAt;
        this.storage = shared.newSession(this::checkCancelled);
        this.tables = new Tables(storage);
        this.settings = new SessionSettings(engine, restricted);
        this.transactions =
                new Transactions(storage, settings, engine.environment().clock(), this::notice);
    }

    Transactions transactions() {
        return transactions;
    }

    SessionSettings sessionSettings() {
        return settings;
    }

    Planner planner(@Nullable List<SqlType> parameterTypes) {
        return new Planner(tables, this, new Typing(this, parameterTypes));
    }

    void onNotice(Consumer<Notice> listener) {
        notices = listener;
    }

    void cancel() {
        cancelled = true;
        storage.wake();
    }

    void close() {
        closed = true;
        transactions.fail();
    }

    void startStatement(Statement statement) {
        checkUsable();
        transactions.startStatement(statement);
        settings.refresh();
    }

    /** Looks at the catalog without running anything. */
    <T> T inspect(@Nullable Statement statement, Supplier<T> look) {
        return attempt(() -> {
            checkUsable();
            transactions.enter(statement);
            T seen = look.get();
            transactions.commitUnlessHeld();
            return seen;
        });
    }

    /** Also forgets a cancel that came between statements. */
    void checkUsable() {
        cancelled = false;
        if (closed) {
            throw CONNECTION_DOES_NOT_EXIST.error("the connection is closed");
        }
        engine.requireRunning();
    }

    /** Whatever goes wrong undoes the transaction, so that no half-run statement can ever be committed. */
    <T extends @Nullable Object> T attempt(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            transactions.fail();
            throw Failures.translate(e);
        } catch (Error e) {
            transactions.fail();
            throw e;
        }
    }

    void perform(Runnable work) {
        attempt(() -> {
            work.run();
            return work;
        });
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public StorageSession storage() {
        return storage;
    }

    @Override
    public Settings settings() {
        return settings.current();
    }

    @Override
    public void setSetting(String name, @Nullable String value, boolean forTransaction) {
        settings.set(name, value, forTransaction ? Reach.TRANSACTION : Reach.SESSION);
    }

    @Override
    public ZoneId zone() {
        return settings.zone();
    }

    @Override
    public Instant transactionStart() {
        return transactions.startedAt();
    }

    @Override
    public void notice(Notice notice) {
        if (SqlSettings.MessageLevel.valueOf(notice.severity())
                        .compareTo(settings().get(SqlSettings.CLIENT_MIN_MESSAGES))
                >= 0) {
            notices.accept(notice);
        }
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void checkCancelled() {
        if (cancelled) {
            throw Failures.cancelled();
        }
        engine.requireRunning();
    }

    @Override
    public void checkWritable(String command) {
        if (settings().get(SqlSettings.READ_ONLY_NOW)) {
            throw READ_ONLY_SQL_TRANSACTION.error("cannot execute " + command + " in a read-only transaction");
        }
    }

    @Override
    public boolean isReading(String table) {
        return transactions.isReading(table);
    }

    @Override
    public LogRecord describe(LogRecord record) {
        return DescribedRecord.of(record, Keys::describe);
    }

    @Override
    public Instant openedAt() {
        return openedAt;
    }
}
