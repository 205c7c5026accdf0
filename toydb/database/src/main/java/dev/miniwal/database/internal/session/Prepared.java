package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.PROTOCOL_VIOLATION;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.plan.CopyPlan;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.plan.Planner;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.syntax.Statement.Select;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.Statement.Write;
import dev.miniwal.database.internal.type.JavaValues;
import dev.miniwal.database.spi.StatementListener;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlType;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A parsed statement. It is planned at its first use, and again whenever a table that it names has changed. */
final class Prepared implements PreparedStatement {
    private record Bound(Plan plan, Planner planner, List<Column> columns, List<SqlType> parameterTypes) {}

    private final Backend backend;
    private final Statement statement;
    private final String sql;
    private final String script;
    private final @Nullable List<SqlType> declared;
    private @Nullable Bound bound;

    /** With null for the declared types, it may have no parameters. */
    Prepared(Backend backend, Parser.Parsed parsed, String script, @Nullable List<SqlType> declared) {
        this.backend = backend;
        this.statement = parsed.statement();
        this.sql = parsed.sql();
        this.script = script;
        this.declared = declared;
    }

    @Override
    public String sql() {
        return sql;
    }

    @Override
    public Kind kind() {
        if (statement instanceof CopyIn || statement instanceof CopyOut) {
            return statement instanceof CopyIn ? Kind.COPY_IN : Kind.COPY_OUT;
        } else if (statement == Simple.EMPTY) {
            return Kind.EMPTY;
        }
        boolean returnsRows = statement instanceof Select
                || statement instanceof Show
                || (statement instanceof Write write && !write.returning().isEmpty());
        return returnsRows ? Kind.QUERY : Kind.COMMAND;
    }

    @Override
    public List<SqlType> parameterTypes() {
        return describe().parameterTypes;
    }

    @Override
    public List<Column> columns() {
        return describe().columns;
    }

    @Override
    public long execute(@Nullable Object... parameters) {
        Result result = open(parameters);
        while (result.next() != null) {
            // A query's work is done as its rows are read.
        }
        return result.count();
    }

    @Override
    public List<Row> query(@Nullable Object... parameters) {
        List<Row> rows = new ArrayList<>();
        Result result = open(parameters);
        for (Row row = result.next(); row != null; row = result.next()) {
            rows.add(row);
        }
        return rows;
    }

    @Override
    public Result open(@Nullable Object... parameters) {
        return start(parameters, Plan::start);
    }

    @Override
    public long copyIn(InputStream data) {
        return start(Scalar.NO_ROW, (plan, run) -> as(CopyPlan.In.class, plan).load(data, run))
                .count();
    }

    @Override
    public long copyOut(OutputStream data) {
        return start(Scalar.NO_ROW, (plan, run) -> as(CopyPlan.Out.class, plan).unload(data, run))
                .count();
    }

    private static <T> T as(Class<T> copy, Plan plan) {
        if (!copy.isInstance(plan)) {
            throw WRONG_OBJECT_TYPE.error("the statement is not a COPY in that direction");
        }
        return copy.cast(plan);
    }

    boolean uses(String table) {
        return bound != null && bound.planner.uses(table);
    }

    private Bound describe() {
        return bound != null ? bound : Failures.placedIn(script, () -> backend.inspect(statement, this::bind));
    }

    /** A null array is what Java passes for one parameter that is null. */
    static @Nullable Object[] given(@Nullable Object @Nullable [] parameters) {
        return parameters == null ? new Object[1] : parameters;
    }

    private Result start(@Nullable Object[] parameters, BiFunction<Plan, Execution, Outcome> how) {
        return Failures.placedIn(script, () -> backend.attempt(() -> startOrThrow(given(parameters), how)));
    }

    private Result startOrThrow(@Nullable Object[] parameters, BiFunction<Plan, Execution, Outcome> how) {
        if (backend.engine().environment().scheduler() instanceof StatementListener listener) {
            listener.starting(sql);
        }
        backend.startStatement(statement);
        Bound current = bind();
        Execution run = new Execution(backend, adopt(parameters, current.parameterTypes));
        current.planner.typing().throwIfConstantFailed();
        Cursor cursor = null;
        try {
            cursor = new Cursor(backend, this, current.columns, run, how.apply(current.plan, run));
        } finally {
            if (cursor == null || !cursor.isLazy()) {
                run.end();
            }
        }
        backend.transactions().started(cursor);
        return cursor;
    }

    private Bound bind() {
        Bound old = bound;
        if (old != null && old.planner.reopenTables()) {
            return old;
        }
        Planner planner = backend.planner(old == null || declared == null ? declared : old.parameterTypes);
        Plan plan = Commands.plan(statement, backend).orElseGet(() -> planner.plan(statement));
        Bound fresh = new Bound(plan, planner, plan.columns(), planner.typing().parameterTypes());
        if (old != null && !old.columns.equals(fresh.columns)) {
            // Drivers know this wording, and prepare the statement again.
            throw FEATURE_NOT_SUPPORTED.error("cached plan must not change result type");
        }
        bound = fresh;
        return fresh;
    }

    private Object[] adopt(@Nullable Object[] parameters, List<SqlType> types) {
        if (parameters.length != types.size()) {
            throw PROTOCOL_VIOLATION.error(
                    "the statement takes " + types.size() + " parameters but was given " + parameters.length);
        }
        Object[] values = new Object[parameters.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = parameters[i] == null ? null : JavaValues.adopt(parameters[i], types.get(i), backend.zone());
        }
        return values;
    }
}
