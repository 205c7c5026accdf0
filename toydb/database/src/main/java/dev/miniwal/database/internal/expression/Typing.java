package dev.miniwal.database.internal.expression;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_PARAMETER;
import static dev.miniwal.database.internal.SqlState.CANNOT_COERCE;
import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.INDETERMINATE_DATATYPE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_PARAMETER;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Placeholder;
import dev.miniwal.database.internal.expression.Scalar.Untyped;
import dev.miniwal.database.internal.function.Context;
import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.syntax.Expression.Parameter;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Settles the types of one statement: it adds casts, picks overloads, infers parameters and folds constants. */
public final class Typing {
    /** PostgreSQL takes these for one family, so it finds only later that they do not mix. */
    private static final Set<SqlType> MISCELLANEOUS = Set.of(SqlType.BYTEA, SqlType.UUID, SqlType.PG_LSN);

    private final Context context;
    private final List<SqlType> parameterTypes;
    private final boolean allowsParameters;
    private @Nullable SqlException failure;
    private int conditionalDepth;

    /** With null for the declared types, the statement may have no parameters. */
    public Typing(Context context, @Nullable List<SqlType> declared) {
        this.context = context;
        this.parameterTypes = new ArrayList<>(declared == null ? List.of() : declared);
        this.allowsParameters = declared != null;
    }

    public List<SqlType> parameterTypes() {
        int unknown = parameterTypes.indexOf(SqlType.UNKNOWN);
        if (unknown >= 0) {
            throw INDETERMINATE_DATATYPE.error("could not determine data type of parameter $" + (unknown + 1));
        }
        return List.copyOf(parameterTypes);
    }

    /** PostgreSQL raises the error of a constant such as {@code 1/0} even if no row is ever read. */
    public void throwIfConstantFailed() {
        if (failure != null) {
            throw failure;
        }
    }

    Scalar placeholder(Parameter parameter) {
        if (!allowsParameters) {
            throw UNDEFINED_PARAMETER.error("there is no parameter $" + parameter.number(), parameter.position());
        }
        while (parameterTypes.size() < parameter.number()) {
            parameterTypes.add(SqlType.UNKNOWN);
        }
        return new Placeholder(Type.of(parameterTypes.get(parameter.number() - 1)), parameter.number() - 1);
    }

    /** Returns null if there is no cast that willing. */
    public @Nullable Scalar tryCast(Scalar scalar, Type to, Strength strength) {
        return Casts.allows(scalar.base(), to.base(), strength)
                ? cast(scalar, to, strength == Strength.EXPLICIT)
                : null;
    }

    /** For a value that a clause needs in one type. */
    public Scalar require(Scalar scalar, SqlType type, String clause, int position) {
        Scalar cast = tryCast(scalar, Type.of(type), Strength.ASSIGNMENT);
        if (cast == null) {
            throw DATATYPE_MISMATCH.error(
                    "argument of " + clause + " must be type " + type + ", not type " + scalar.base(), position);
        }
        return cast;
    }

    /** What nothing has given a type is text. */
    public Scalar settle(Scalar scalar) {
        return scalar.base() == SqlType.UNKNOWN ? cast(scalar, Type.of(SqlType.TEXT), false) : scalar;
    }

    Scalar cast(Scalar scalar, Type to, boolean explicit) {
        Scalar typed = scalar.base() == SqlType.UNKNOWN ? giveType(scalar, to.base()) : scalar;
        if (typed.base() == to.base()
                && (to.modifier() < 0 || to.modifier() == typed.type().modifier())) {
            return typed;
        }
        Cast cast = new Cast(to, typed, explicit);
        return typed.base() == SqlType.TIMESTAMPTZ || to.base() == SqlType.TIMESTAMPTZ ? cast : fold(cast);
    }

    private Scalar giveType(Scalar scalar, SqlType type) {
        if (scalar instanceof Placeholder placeholder) {
            SqlType earlier = parameterTypes.get(placeholder.index());
            if (!Casts.allows(earlier, type, Strength.IMPLICIT)) {
                throw AMBIGUOUS_PARAMETER.error(
                        "inconsistent types deduced for parameter $" + (placeholder.index() + 1));
            }
            parameterTypes.set(placeholder.index(), earlier == SqlType.UNKNOWN ? type : earlier);
            return new Placeholder(Type.of(parameterTypes.get(placeholder.index())), placeholder.index());
        }
        Untyped literal = (Untyped) scalar;
        try {
            return new Constant(
                    Type.of(type),
                    literal.text() == null ? null : TextForm.parse(literal.text(), type, context.zone()));
        } catch (SqlException e) {
            throw e.withPosition(literal.position());
        }
    }

    /** Casts the branches of a CASE or the like to the widest of their types. */
    List<Scalar> unify(List<Scalar> branches, String construct, int position) {
        SqlType common = SqlType.UNKNOWN;
        for (Scalar branch : branches) {
            SqlType next = branch.base();
            if (!Casts.allows(next, common, Strength.IMPLICIT) && !Casts.allows(common, next, Strength.IMPLICIT)) {
                SqlState state = MISCELLANEOUS.containsAll(List.of(common, next)) ? CANNOT_COERCE : DATATYPE_MISMATCH;
                throw state.error(construct + " types " + common + " and " + next + " cannot be matched", position);
            }
            common = Casts.allows(next, common, Strength.IMPLICIT) ? common : next;
        }
        Type type = Type.of(common == SqlType.UNKNOWN ? SqlType.TEXT : common);
        return branches.stream().map(branch -> cast(branch, type, false)).toList();
    }

    Call call(String name, List<Scalar> arguments, List<String> argumentNames, int position) {
        List<SqlType> types = new ArrayList<>(arguments.size());
        arguments.forEach(argument -> types.add(argument.base()));
        Overloads.Match match;
        try {
            match = Overloads.choose(name, types, argumentNames);
        } catch (SqlException e) {
            throw e.withPosition(position);
        }
        List<Scalar> operands = new ArrayList<>();
        for (Routine.Input input : match.routine().inputs()) {
            int given = match.places().indexOf(operands.size());
            Type type = Type.of(input.type());
            operands.add(
                    given < 0 ? new Constant(type, input.defaultValue()) : cast(arguments.get(given), type, false));
        }
        return new Call(Type.of(match.routine().resultType()), match.routine(), operands);
    }

    Call operator(String name, Scalar left, Scalar right, int position) {
        return call(name, List.of(left, right), List.of("", ""), position);
    }

    /** Binds what may never be evaluated, so that a constant in it fails only if it is reached. */
    <T> T conditionally(Supplier<T> binding) {
        conditionalDepth++;
        T bound = binding.get();
        conditionalDepth--;
        return bound;
    }

    Scalar fold(Scalar scalar) {
        for (Scalar operand : scalar.operands()) {
            if (!(operand instanceof Constant)) {
                return scalar;
            }
        }
        try {
            return new Constant(scalar.type(), scalar.evaluate(Scalar.NO_ROW, new Execution(context, Scalar.NO_ROW)));
        } catch (SqlException e) {
            failure = failure == null && conditionalDepth == 0 ? e : failure;
            return scalar;
        }
    }
}
