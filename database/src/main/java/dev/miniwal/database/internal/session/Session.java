package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.ACTIVE_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.CONNECTION_DOES_NOT_EXIST;
import static dev.miniwal.database.internal.SqlState.READ_ONLY_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;

import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.SqlSettings;
import dev.miniwal.database.internal.plan.Planner;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Parser.Parsed;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.Reach;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.table.Tables;
import dev.miniwal.database.internal.type.JavaValues;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.engine.Engine;
import dev.miniwal.engine.settings.Settings;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A connection: to its user a way to run statements, and to those statements their context. */
public final class Session implements Connection, Context {
    private final Engine engine;
    private final Instant openedAt;
    private final Tables tables;
    private final SessionSettings settings;
    private final Transactions transactions;
    private Consumer<Notice> notices = notice -> {};
    private boolean closed;
    private volatile boolean cancelled;

    public Session(Engine engine, Instant openedAt, boolean restricted) {
        this.engine = engine;
        this.openedAt = openedAt;
        this.tables = new Tables(engine);
        this.settings = new SessionSettings(engine, restricted);
        this.transactions = new Transactions(tables, settings, engine.host().clock(), this::notice);
        guarded(this::checkUsable);
    }

    @Override
    public long execute(String sql, @Nullable Object... parameters) {
        if (parameters == null || parameters.length > 0) {
            return prepareFor(sql, parameters).execute(parameters);
        }
        List<PreparedStatement> script = prepareScript(sql);
        boolean together = script.size() > 1 && !transactions.isImplicit();
        if (together) {
            beginImplicit();
        }
        try {
            long count = 0;
            for (PreparedStatement statement : script) {
                count = statement.execute();
            }
            return count;
        } finally {
            if (together) {
                endImplicit();
            }
        }
    }

    @Override
    public List<Row> query(String sql, @Nullable Object... parameters) {
        return prepareFor(sql, parameters).query(parameters);
    }

    private PreparedStatement prepareFor(String sql, @Nullable Object @Nullable [] parameters) {
        List<SqlType> types = new ArrayList<>();
        guarded(() -> Arrays.asList(parameters == null ? new Object[1] : parameters)
                .forEach(value -> types.add(JavaValues.typeOfParameter(value))));
        return new Prepared(this, parseOne(sql), sql, types);
    }

    @Override
    public PreparedStatement prepare(String sql, SqlType... parameterTypes) {
        PreparedStatement statement = new Prepared(this, parseOne(sql), sql, List.of(parameterTypes));
        statement.parameterTypes();
        return statement;
    }

    @Override
    public List<PreparedStatement> prepareScript(String script) {
        List<PreparedStatement> statements = new ArrayList<>();
        parse(script).forEach(parsed -> statements.add(new Prepared(this, parsed, script, null)));
        return statements;
    }

    private Parsed parseOne(String sql) {
        List<Parsed> statements = parse(sql);
        if (statements.size() > 1) {
            throw failed(SYNTAX_ERROR.error("cannot insert multiple commands into a prepared statement"));
        }
        return statements.isEmpty() ? new Parsed(Simple.EMPTY, "") : statements.get(0);
    }

    private List<Parsed> parse(String script) {
        try {
            return Parser.script(script);
        } catch (RuntimeException e) {
            throw Failures.placed(failed(e), script);
        }
    }

    @Override
    public Connection.Transaction begin() {
        if (status() != Status.IDLE) {
            throw ACTIVE_SQL_TRANSACTION.error("there is already a transaction in progress");
        }
        execute("begin");
        return new Block(this);
    }

    @Override
    public Status status() {
        return transactions.status();
    }

    @Override
    public void beginImplicit() {
        guarded(transactions::beginImplicit);
    }

    @Override
    public void endImplicit() {
        guarded(transactions::endImplicit);
    }

    @Override
    public void fail() {
        transactions.fail();
    }

    @Override
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void onNotice(Consumer<Notice> listener) {
        notices = listener;
    }

    @Override
    public void set(String name, String value) {
        guarded(() -> settings.setInitial(name, value));
    }

    @Override
    public Map<String, String> reportedSettings() {
        return settings.reported();
    }

    @Override
    public List<String> tables() {
        return inspect(new Show("tables"), "", tables::names);
    }

    @Override
    public void close() {
        closed = true;
        transactions.fail();
    }

    /** Looks at the catalog without running anything. */
    <T> T inspect(Statement statement, String script, Supplier<T> look) {
        try {
            cancelled = false;
            checkUsable();
            transactions.enter(statement);
            T seen = look.get();
            transactions.commitUnlessHeld();
            return seen;
        } catch (RuntimeException e) {
            throw Failures.placed(failed(e), script);
        }
    }

    void startStatement(Statement statement) {
        cancelled = false;
        checkUsable();
        transactions.startStatement(statement);
        settings.refresh();
    }

    void takeSnapshot() {
        tables.startStatement();
    }

    Result started(Cursor cursor) {
        if (cursor.isLazy()) {
            transactions.hold(cursor);
        } else {
            cursor.endRun();
            transactions.commitUnlessHeld();
        }
        return cursor;
    }

    void closed(Cursor cursor) {
        guarded(() -> transactions.letGo(cursor));
    }

    /** Undoes the transaction, and returns the error to throw. */
    SqlException failed(RuntimeException failure) {
        transactions.fail();
        return Failures.translate(failure);
    }

    private void guarded(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            throw failed(e);
        }
    }

    private void checkUsable() {
        if (closed) {
            throw CONNECTION_DOES_NOT_EXIST.error("the connection is closed");
        }
        engine.host().fuse().check();
    }

    Planner planner(@Nullable List<SqlType> parameterTypes) {
        return new Planner(tables, this, new Typing(this, parameterTypes));
    }

    Transactions transactions() {
        return transactions;
    }

    SessionSettings sessionSettings() {
        return settings;
    }

    @Override
    public Engine engine() {
        return engine;
    }

    @Override
    public dev.miniwal.engine.Transaction log() {
        return tables.log();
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
        engine.host().fuse().check();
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
    public Instant openedAt() {
        return openedAt;
    }
}
