package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.PROTOCOL_VIOLATION;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.plan.Plan.Outcome;
import dev.miniwal.database.internal.syntax.Ddl;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Statement;
import dev.miniwal.database.internal.syntax.Statement.CopyIn;
import dev.miniwal.database.internal.syntax.Statement.CopyOut;
import dev.miniwal.database.internal.syntax.Statement.Execute;
import dev.miniwal.database.internal.syntax.Statement.Explain;
import dev.miniwal.database.internal.syntax.Statement.Show;
import dev.miniwal.database.internal.syntax.Statement.Simple;
import dev.miniwal.database.internal.syntax.Statement.Write;
import dev.miniwal.database.internal.syntax.StatementShape;
import dev.miniwal.database.internal.type.BinaryForm;
import dev.miniwal.database.internal.type.JavaValues;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.internal.write.CopyPlan;
import dev.miniwal.database.spi.StatementListener;
import dev.miniwal.database.spi.WireField;
import dev.miniwal.database.spi.WireStatement;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.database.sql.SqlType;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A parsed statement. It is planned at its first use, and again whenever any definition has changed. */
final class Prepared implements WireStatement {
    /** What one token comes to, as syntax and as part of a plan. */
    static final int BYTES_PER_TOKEN = 128;

    record Bound(Plan plan, Binding binding, Heading heading, List<Type> parameterTypes) {
        static Bound of(Statement statement, Backend backend, Binding binding) {
            Plan plan = new Commands(backend, binding).plan(statement);
            return new Bound(
                    plan, binding, Heading.of(plan.columns()), binding.typing().parameterTypes());
        }
    }

    private final Backend backend;
    private final Parser.Parsed parsed;
    private final Statement statement;
    private final String script;
    private final @Nullable List<Type> declared;
    private @Nullable Bound bound;

    // For plain text that shares its plan with others. The plan's parameters are the text's numbers.
    private @Nullable GenericPlan generic;
    private Object @Nullable [] numbers;

    /** With null for the declared types, it may have no parameters. */
    Prepared(Backend backend, Parser.Parsed parsed, String script, @Nullable List<Type> declared) {
        this.backend = backend;
        this.parsed = parsed;
        this.statement = parsed.statement();
        this.script = script;
        this.declared = declared;
    }

    static Prepared sharing(GenericPlan plan, StatementShape shape, Backend backend, String script) {
        Parser.Parsed parsed = new Parser.Parsed(plan.parsed.statement(), shape.written(), plan.parsed.tokens());
        Prepared prepared = new Prepared(backend, parsed, script, null);
        prepared.generic = plan;
        prepared.numbers = shape.numbers().toArray();
        return prepared;
    }

    @Override
    public String sql() {
        return parsed.sql();
    }

    @Override
    public Kind kind() {
        if (statement instanceof CopyIn || statement instanceof CopyOut) {
            return statement instanceof CopyIn ? Kind.COPY_IN : Kind.COPY_OUT;
        } else if (statement instanceof Execute execute) {
            return Optional.ofNullable(backend.named.find(execute.name().text()))
                    .map(Prepared::kind)
                    .orElse(Kind.COMMAND);
        } else if (statement == Simple.EMPTY) {
            return Kind.EMPTY;
        }
        boolean returnsRows = statement instanceof Query
                || statement instanceof Show
                || statement instanceof Explain
                || (statement instanceof Write write && !write.returning().isEmpty());
        return returnsRows ? Kind.QUERY : Kind.COMMAND;
    }

    @Override
    public List<SqlType> parameterTypes() {
        return describe().parameterTypes.stream()
                .map(type -> type.base().exported())
                .toList();
    }

    @Override
    public List<Column> columns() {
        return describe().heading.columns();
    }

    @Override
    public List<Integer> parameterOids() {
        return describe().parameterTypes.stream().map(Type::oid).toList();
    }

    @Override
    public List<WireField> fields() {
        return describe().heading.fields();
    }

    @Override
    public Decoded decode(int parameter, ByteBuffer binary) {
        Type type = describe().parameterTypes.get(parameter);
        return new Decoded(backend.attempt(() -> BinaryForm.decode(
                binary, type, backend, backend.sessionSettings().encoding())));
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

    boolean uses(int relation) {
        Prepared executed = statement instanceof Execute execute
                ? backend.named.find(execute.name().text())
                : null;
        return executed != null ? executed.uses(relation) : bound != null && bound.binding.uses(relation);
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
            listener.starting(sql());
        }
        backend.startStatement(statement);
        Execution run = new Execution(backend, Scalar.NO_ROW);
        OpenResult result = null;
        try {
            run.share().hold((long) BYTES_PER_TOKEN * parsed.tokens(), "the text of the statement");
            Bound current = bind();
            Object[] values = adopt(parameters, current.parameterTypes);
            run.setParameters(numbers != null ? numbers : values);
            current.binding.typing().throwIfConstantFailed();
            if (statement instanceof Query
                    || statement instanceof Write
                    || (statement instanceof Explain explain && explain.analyze())
                    || statement instanceof Ddl
                    || statement instanceof Execute
                    || current.plan instanceof CopyPlan) {
                backend.transactions.startQuery();
            }
            if (statement instanceof Query && current.binding.readsTables()) {
                run.snapshot(); // Now, and not when its first row is asked for.
            }
            result = new OpenResult(backend, this, current.heading, run, how.apply(current.plan, run));
        } finally {
            if (result == null || !result.isLazy()) {
                run.end();
            }
        }
        backend.transactions.started(result);
        return result;
    }

    Bound bind() {
        Bound old = bound;
        if (old != null && !(statement instanceof Execute) && old.binding.relock()) {
            return old;
        }
        Bound fresh = plan(old == null || declared == null ? declared : old.parameterTypes);
        if (old != null && !(statement instanceof Execute) && !old.heading.isLike(fresh.heading)) {
            // Drivers know this wording, and prepare the statement again.
            throw FEATURE_NOT_SUPPORTED.error("cached plan must not change result type");
        }
        bound = fresh;
        return fresh;
    }

    private Bound plan(@Nullable List<Type> types) {
        Bound shared = generic == null ? null : generic.bind(backend);
        if (shared != null) {
            return new Bound(shared.plan, shared.binding, shared.heading, List.of());
        }
        numbers = null;
        Statement own = generic == null
                ? statement
                : Parser.script(script, () -> {}).get(0).statement();
        return Bound.of(own, backend, new Binding(backend, backend.tables, types));
    }

    private Object[] adopt(@Nullable Object[] parameters, List<Type> types) {
        if (parameters.length != types.size()) {
            throw PROTOCOL_VIOLATION.error(
                    "the statement takes " + types.size() + " parameters but was given " + parameters.length);
        }
        Object[] values = new Object[parameters.length];
        for (int i = 0; i < values.length; i++) {
            Object given = parameters[i];
            values[i] = given == null
                    ? null
                    : given instanceof Decoded decoded
                            ? decoded.value()
                            : JavaValues.adopt(given, types.get(i), backend);
        }
        return values;
    }
}
