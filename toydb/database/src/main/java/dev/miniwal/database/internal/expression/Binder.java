package dev.miniwal.database.internal.expression;

import static dev.miniwal.database.internal.SqlState.CANNOT_COERCE;
import static dev.miniwal.database.internal.SqlState.GROUPING_ERROR;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.WRONG_OBJECT_TYPE;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Untyped;
import dev.miniwal.database.internal.function.Builtins;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Expression.Conversion;
import dev.miniwal.database.internal.syntax.Expression.Form;
import dev.miniwal.database.internal.syntax.Expression.Invocation;
import dev.miniwal.database.internal.syntax.Expression.Named;
import dev.miniwal.database.internal.syntax.Expression.Numeral;
import dev.miniwal.database.internal.syntax.Expression.Parameter;
import dev.miniwal.database.internal.syntax.Expression.Quoted;
import dev.miniwal.database.internal.syntax.Expression.Reference;
import dev.miniwal.database.internal.syntax.Expression.Star;
import dev.miniwal.database.internal.syntax.Expression.Truth;
import dev.miniwal.database.internal.syntax.Expression.TypeName;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds the expressions of one clause to the columns in scope. */
public final class Binder {
    /** What a clause does with the calls that have no value for a single row. */
    public interface Extras {
        /** Returns what stands for the aggregate's result. */
        Scalar aggregate(Call call, boolean distinct, Scalar filter);

        /** Returns what stands for the current one of the rows that a function returns. */
        default Scalar rows(Call call, int position) {
            throw rowsOutOfPlace(call, position);
        }
    }

    private final Typing typing;
    private final Scope scope;
    private final String clause;
    private final @Nullable Extras extras;
    private int depth;

    public Binder(Typing typing, Scope scope, String clause) {
        this(typing, scope, clause, null);
    }

    public Binder(Typing typing, Scope scope, String clause, @Nullable Extras extras) {
        this.typing = typing;
        this.scope = scope;
        this.clause = clause;
        this.extras = extras;
    }

    /** A missing condition is true. */
    public Scalar condition(@Nullable Expression expression) {
        return expression == null
                ? Constant.TRUE
                : typing.require(bind(expression), SqlType.BOOLEAN, clause, expression.position());
    }

    /** The result may still be of unknown type. */
    public Scalar bind(Expression expression) {
        if (++depth > Expression.MAX_DEPTH) {
            throw Expression.tooDeep(expression.position());
        }
        Scalar bound = dispatch(expression);
        depth--;
        return bound;
    }

    private Scalar dispatch(Expression expression) {
        if (expression instanceof Reference reference) {
            return scope.resolve(reference);
        } else if (expression instanceof Numeral numeral) {
            return number(numeral.text());
        } else if (expression instanceof Quoted quoted) {
            return new Untyped(quoted.text(), quoted.position());
        } else if (expression instanceof Truth truth) {
            return new Constant(Type.of(SqlType.BOOLEAN), truth.value());
        } else if (expression instanceof Parameter parameter) {
            return typing.placeholder(parameter);
        } else if (expression instanceof Invocation invocation) {
            return invocation(invocation);
        } else if (expression instanceof Form form) {
            return new Forms(this, typing, form).bind();
        } else if (expression instanceof Conversion conversion) {
            return conversion(conversion);
        }
        throw SYNTAX_ERROR.error(
                (expression instanceof Star ? "*" : "DEFAULT") + " is not allowed in this context",
                expression.position());
    }

    /** A number has the narrowest of {@code integer}, {@code bigint} and {@code numeric} that holds it. */
    private static Scalar number(String text) {
        BigInteger whole = Numbers.parseWhole(text);
        if (whole == null || whole.bitLength() >= Long.SIZE) {
            return new Constant(Type.of(SqlType.NUMERIC), TextForm.parse(text, SqlType.NUMERIC, ZoneOffset.UTC));
        }
        return new Constant(
                Type.of(whole.bitLength() < Integer.SIZE ? SqlType.INTEGER : SqlType.BIGINT), whole.longValue());
    }

    public static Type type(TypeName name) {
        try {
            return Type.named(name.name(), name.modifiers());
        } catch (SqlException e) {
            throw e.withPosition(name.position());
        }
    }

    private Scalar conversion(Conversion conversion) {
        Type type = type(conversion.type());
        Scalar operand = bind(conversion.operand());
        Scalar cast = typing.tryCast(operand, type, Casts.Strength.EXPLICIT);
        if (cast == null) {
            throw CANNOT_COERCE.error(
                    "cannot cast type " + operand.base() + " to " + type.base(), conversion.position());
        }
        return cast;
    }

    private Scalar invocation(Invocation invocation) {
        String name = invocation.name();
        int position = invocation.position();
        if (name.equals("pg_typeof") && invocation.arguments().size() == 1) {
            return new Constant(
                    Type.of(SqlType.TEXT),
                    bind(invocation.arguments().get(0)).base().toString());
        }
        List<Routine> overloads = Builtins.FUNCTIONS.overloads(name);
        if (!overloads.isEmpty() && overloads.get(0).kind() == Routine.Kind.AGGREGATE) {
            return aggregate(invocation);
        }
        Call call = call(invocation);
        if (call.routine().kind() != Routine.Kind.ROWS) {
            return call.routine().kind() == Routine.Kind.IMMUTABLE ? typing.fold(call) : call;
        } else if (extras == null) {
            throw rowsOutOfPlace(call, position);
        }
        return extras.rows(call, position);
    }

    /** Binds a call that is no aggregate, and does not ask whether it belongs here. */
    public Call call(Invocation invocation) {
        Call call = resolve(invocation);
        if (call.routine().kind() == Routine.Kind.AGGREGATE) {
            throw aggregateOutOfPlace(invocation);
        } else if (invocation.distinct() || invocation.filter() != null) {
            throw WRONG_OBJECT_TYPE.error(invocation.name() + " is not an aggregate function", invocation.position());
        }
        return call;
    }

    private Scalar aggregate(Invocation invocation) {
        if (invocation.name().equals("count") && invocation.arguments().isEmpty()) {
            throw WRONG_OBJECT_TYPE.error("count() needs * or an argument", invocation.position());
        }
        Binder inner = new Binder(typing, scope, "the argument of an aggregate");
        inner.depth = depth;
        Call call = inner.resolve(invocation);
        Scalar filter = inner.condition(invocation.filter());
        if (extras == null) {
            throw aggregateOutOfPlace(invocation);
        }
        return extras.aggregate(call, invocation.distinct(), filter);
    }

    private Call resolve(Invocation invocation) {
        List<Scalar> arguments = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Expression argument : invocation.arguments()) {
            if (argument instanceof Named named) {
                arguments.add(bind(named.value()));
                names.add(named.name());
            } else if (!(argument instanceof Star)) {
                arguments.add(bind(argument));
                names.add("");
            }
        }
        // || turns anything into text, as long as the other side is text already.
        if (invocation.name().equals("||")
                && arguments.stream().anyMatch(side -> Casts.allows(side.base(), SqlType.TEXT, Casts.Strength.IMPLICIT))
                && !arguments.stream()
                        .allMatch(side -> Casts.allows(side.base(), SqlType.BYTEA, Casts.Strength.IMPLICIT))) {
            arguments.replaceAll(side -> typing.cast(side, Type.of(SqlType.TEXT), false));
        }
        return typing.call(invocation.name(), arguments, names, invocation.position());
    }

    private SqlException aggregateOutOfPlace(Invocation invocation) {
        return GROUPING_ERROR.error("aggregate functions are not allowed in " + clause, invocation.position());
    }

    public static SqlException rowsOutOfPlace(Call call, int position) {
        String name = call.routine().name();
        return unsupported("a function that returns rows, in this place,")
                .withHint("Write SELECT * FROM " + name + "(...).")
                .withPosition(position);
    }
}
