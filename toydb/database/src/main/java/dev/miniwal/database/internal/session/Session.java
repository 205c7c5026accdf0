package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.ACTIVE_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.PROTOCOL_VIOLATION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;

import dev.miniwal.database.internal.Memory;
import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.catalog.Table;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Parser.Parsed;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.StatementShape;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.JavaValues;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.spi.WireConnection;
import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlType;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection as its user sees it. */
public final class Session implements WireConnection {
    private final Backend backend;
    private final TransactionBlock transactions;
    private final PlanCache plans = new PlanCache();

    public Session(Shared shared, boolean restricted) {
        backend = new Backend(shared, shared.nextSessionNumber(), restricted);
        transactions = backend.transactions;
        backend.perform(backend::checkUsable);
    }

    @Override
    public long execute(String sql, @Nullable Object... parameters) {
        if (Prepared.given(parameters).length > 0) {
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

    /** With the values at hand, their classes declare the parameters' types. */
    private PreparedStatement prepareFor(String sql, @Nullable Object[] parameters) {
        List<Type> types = backend.attempt(() -> Arrays.stream(Prepared.given(parameters))
                .map(JavaValues::typeOfParameter)
                .toList());
        Parsed parsed = parseOne(sql);
        // A declared parameter may go unused, but a value that does is a mistake, such as a forgotten WHERE.
        if (!types.isEmpty() && !sql.contains("$" + types.size())) {
            fail();
            throw PROTOCOL_VIOLATION.error("a value was given for $" + types.size() + ", which the statement lacks");
        }
        return new Prepared(backend, parsed, sql, types);
    }

    @Override
    public PreparedStatement prepare(String sql, SqlType... parameterTypes) {
        return prepare(sql, Stream.of(parameterTypes).map(Type::of).toList());
    }

    @Override
    public WireStatement prepare(String sql, int[] parameterOids) {
        return prepare(
                sql,
                backend.attempt(
                        () -> IntStream.of(parameterOids).mapToObj(this::typeOf).toList()));
    }

    private Type typeOf(int oid) {
        Type type = oid == 0 ? Type.UNKNOWN : backend.catalog().type(oid);
        if (type == null || (type.base().category() == 'P' && type.base() != Base.VOID)) {
            throw FEATURE_NOT_SUPPORTED.error("miniwal has no type with OID " + Integer.toUnsignedString(oid));
        }
        return type;
    }

    private WireStatement prepare(String sql, List<Type> types) {
        WireStatement statement = new Prepared(backend, parseOne(sql), sql, types);
        statement.fields();
        return statement;
    }

    @Override
    public void identify(String user, String database) {
        backend.identify(user, database);
    }

    @Override
    public Charset encoding() {
        return backend.sessionSettings().encoding();
    }

    @Override
    public void onDeallocate(Predicate<@Nullable String> listener) {
        backend.named.onDeallocate(listener);
    }

    @Override
    public List<PreparedStatement> prepareScript(String script) {
        StatementShape shape = StatementShape.of(script);
        GenericPlan plan = shape == null ? null : plans.find(shape);
        if (shape != null && plan != null) {
            return List.of(Prepared.sharing(plan, shape, backend, script));
        }
        List<PreparedStatement> statements = new ArrayList<>();
        parse(script).forEach(parsed -> statements.add(new Prepared(backend, parsed, script, null)));
        return statements;
    }

    private Parsed parseOne(String sql) {
        List<Parsed> statements = parse(sql);
        if (statements.size() > 1) {
            fail();
            throw SYNTAX_ERROR.error("cannot insert multiple commands into a prepared statement");
        }
        return statements.isEmpty() ? new Parsed(Simple.EMPTY, "", 0) : statements.get(0);
    }

    private List<Parsed> parse(String script) {
        Memory.Share memory = backend.memory().newShare();
        try {
            return Failures.placedIn(
                    script,
                    () -> backend.attempt(() -> Parser.script(
                            script, () -> memory.hold(Prepared.BYTES_PER_TOKEN, "the text of the statement"))));
        } finally {
            memory.release();
        }
    }

    @Override
    public Connection.Transaction begin() {
        if (status() != Status.IDLE) {
            throw ACTIVE_SQL_TRANSACTION.error("there is already a transaction in progress");
        }
        execute("begin");
        return new OpenTransaction(this);
    }

    @Override
    public Status status() {
        return transactions.status();
    }

    @Override
    public void beginImplicit() {
        backend.perform(transactions::beginImplicit);
    }

    @Override
    public void endImplicit() {
        backend.perform(transactions::endImplicit);
    }

    @Override
    public void fail() {
        transactions.fail();
    }

    @Override
    public void cancel() {
        backend.cancel();
    }

    @Override
    public void onNotice(Consumer<Notice> listener) {
        backend.onNotice(listener);
    }

    @Override
    public void set(String name, String value) {
        backend.perform(() -> backend.sessionSettings().setInitial(name, value));
    }

    @Override
    public Map<String, String> reportedSettings() {
        return backend.sessionSettings().reported();
    }

    @Override
    public List<String> tables() {
        return backend.inspect(
                null,
                () -> backend.catalog().refresh().all(Table.class).stream()
                        .filter(table -> backend.searchPath().isVisible(table)
                                || !backend.catalog().schemaOf(table).isTemporary())
                        .map(table -> backend.searchPath().isVisible(table)
                                ? table.name()
                                : backend.catalog().schemaOf(table).name() + "." + table.name())
                        .sorted(Unicode::compare)
                        .toList());
    }

    @Override
    public void close() {
        backend.close();
    }
}
