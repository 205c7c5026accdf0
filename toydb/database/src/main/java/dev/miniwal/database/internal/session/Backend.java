package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.CONNECTION_DOES_NOT_EXIST;
import static dev.miniwal.database.internal.SqlState.READ_ONLY_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.TRANSACTION_RESOLUTION_UNKNOWN;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.internal.catalog.Sequences;
import dev.miniwal.database.internal.ddl.Definitions;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.CounterResets;
import dev.miniwal.database.internal.function.Library;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.table.Keys;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.write.DeferredChecks;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.replication.spi.Replication;
import dev.miniwal.storage.spi.DescribedRecord;
import dev.miniwal.storage.spi.StorageSession;
import dev.miniwal.storage.spi.lock.Supervisor;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.OutcomeUnknownException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** What a session's statements run against: its settings, its transaction and its copy of the catalog. */
final class Backend implements Context, Supervisor {
    private static final Logger LOG = Loggers.of(Backend.class);

    private final Shared shared;
    private final Engine engine;
    private final int number;
    private final StorageSession storage;
    private final Catalog catalog;
    private final SearchPath searchPath;
    private final Sequences sequences;
    private final SessionSettings settings;
    private final Timeouts timeouts;
    private final Memory.Share undoMemory;
    final Tables tables;
    final DeferredChecks deferred;
    final Definitions definitions;
    final TransactionBlock transactions;
    final NamedStatements named = new NamedStatements();
    private Consumer<Notice> notices = notice -> {};
    private String user = "miniwal";
    private String databaseName = "miniwal";
    private Instant statementStart;
    private boolean closed;

    Backend(Shared shared, int number, boolean restricted) {
        this.shared = shared;
        this.engine = shared.storage.engine();
        this.number = number;
        this.statementStart = shared.openedAt;
        this.timeouts = new Timeouts(engine.environment().scheduler());
        this.undoMemory = shared.memory.newShare();
        this.settings = new SessionSettings(engine, restricted);
        this.storage = shared.storage.newSession(this);
        this.catalog = new Catalog(storage);
        this.searchPath = new SearchPath(catalog, () -> settings().get(SqlSettings.SEARCH_PATH), this::user, number);
        this.sequences = new Sequences(catalog);
        this.tables = Binding.newTables(this);
        this.deferred = new DeferredChecks(shared.memory);
        this.definitions = new Definitions(tables, this::isInUse);
        this.transactions = new TransactionBlock(this, settings);
    }

    private boolean isInUse(int relation) {
        return transactions.isReading(relation) || deferred.waitsFor(relation);
    }

    SessionSettings sessionSettings() {
        return settings;
    }

    void onNotice(Consumer<Notice> listener) {
        notices = listener;
    }

    void identify(String userName, String database) {
        user = Unicode.toName(userName);
        databaseName = Unicode.toName(database);
    }

    void cancel() {
        timeouts.cancel();
        storage.wake();
        shared.replication.wake();
    }

    void close() {
        transactions.abandon();
        storage.unlockAllForSession();
        if (!closed && definitions.hasTemporaries() && engine.isRunning()) {
            dropTemporaries(false);
        }
        closed = true;
    }

    /** What fails here is left for the next start. */
    void dropTemporaries(boolean ofAllSessions) {
        try {
            inspect(null, () -> alone(run -> definitions.dropTemporaries(ofAllSessions, run)));
        } catch (SqlException e) {
            LOG.warn("could not drop temporary tables: {}", e.getMessage());
        }
    }

    /** Does work that no statement asked for. */
    Execution alone(Consumer<Execution> work) {
        Execution run = new Execution(this, Scalar.NO_ROW);
        try {
            work.accept(run);
        } finally {
            run.end();
        }
        return run;
    }

    void startStatement(Statement statement) {
        checkUsable();
        statementStart = transactions.startStatement(statement);
        settings.refresh();
        timeouts.start(settings());
    }

    /** Looks at the catalog without running anything. */
    <T> T inspect(@Nullable Statement statement, Supplier<T> look) {
        return attempt(() -> {
            checkUsable();
            transactions.enter(statement);
            timeouts.start(settings());
            T seen = look.get();
            transactions.commitUnlessHeld();
            return seen;
        });
    }

    void checkUsable() {
        timeouts.reset();
        if (closed) {
            throw CONNECTION_DOES_NOT_EXIST.error("the connection is closed");
        }
        engine.requireRunning();
    }

    /** Whatever goes wrong is undone, back to the last savepoint, so that no half-run statement can ever be committed. */
    <T extends @Nullable Object> T attempt(Supplier<T> work) {
        try {
            timeouts.resume();
            T result = work.get();
            timeouts.look();
            return result;
        } catch (RuntimeException e) {
            transactions.fail();
            throw Failures.translate(e);
        } catch (Error e) {
            // It may have struck between a write and the note of how to undo that.
            transactions.failWholly();
            if (e instanceof OutOfMemoryError || e instanceof StackOverflowError) {
                throw Failures.exhausted(e);
            }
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
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public SearchPath searchPath() {
        return searchPath;
    }

    @Override
    public Sequences sequences() {
        return sequences;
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
        return shared.memory;
    }

    @Override
    public Settings settings() {
        return settings.current();
    }

    @Override
    public void setSetting(String name, @Nullable String value, boolean forTransaction) {

        set(name, value, forTransaction ? Reach.TRANSACTION : Reach.SESSION);
    }

    void set(String name, @Nullable String value, Reach reach) {
        SqlSettings.checkRole(name, value, user());
        String isolation = settings().get(SqlSettings.ISOLATION_NOW);
        settings.set(name, value, reach);
        if (!isolation.equals(settings().get(SqlSettings.ISOLATION_NOW))) {
            transactions.checkIsolationMayChange();
        }
    }

    @Override
    public String user() {
        return user;
    }

    @Override
    public String databaseName() {
        return databaseName;
    }

    @Override
    public int sessionNumber() {
        return number;
    }

    @Override
    public ZoneId zone() {
        return settings.zone();
    }

    @Override
    public String dateOrder() {
        return SqlSettings.dateOrder(settings());
    }

    @Override
    public Instant transactionStart() {
        return transactions.startedAt();
    }

    @Override
    public Instant statementStart() {
        return statementStart;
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
        return timeouts.isOver();
    }

    @Override
    public void checkCancelled() {
        timeouts.check();
        storage.checkConflict();
        engine.requireRunning();
    }

    /** PostgreSQL only warns at a cancel. Here a commit that returns has always been confirmed. */
    @Override
    public void awaitStandbys(long commitEndLsn) {
        try {
            if (!shared.replication.awaitStandbys(
                    commitEndLsn, settings().get(EngineSettings.SYNCHRONOUS_COMMIT), timeouts::isCancelled)) {
                throw TRANSACTION_RESOLUTION_UNKNOWN
                        .error("the wait for a synchronous standby was canceled")
                        .withDetail("The transaction has committed here, and may never reach a standby.");
            }
        } catch (EngineStoppedException stopped) {
            throw new OutcomeUnknownException(stopped);
        }
    }

    @Override
    public Replication replication() {
        return shared.replication;
    }

    @Override
    public long patienceNanos() {
        return timeouts.patienceNanos();
    }

    @Override
    public RuntimeException timedOut() {
        return timeouts.failure();
    }

    @Override
    public void hold(long bytes) {
        undoMemory.hold(bytes, "undoing the work since a savepoint");
    }

    @Override
    public void checkWritable(String command) {
        if (settings().get(SqlSettings.READ_ONLY_NOW)) {
            throw READ_ONLY_SQL_TRANSACTION.error("cannot execute " + command + " in a read-only transaction");
        }
        shared.storage.openForWriting();
    }

    @Override
    public LogRecord describe(LogRecord record) {
        return DescribedRecord.of(record, Keys::describe);
    }

    @Override
    public Instant openedAt() {
        return shared.openedAt;
    }

    @Override
    public CounterResets counterResets() {
        return shared.counterResets;
    }
}
