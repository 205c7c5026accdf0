package dev.miniwal.database.internal.bind;

import static dev.miniwal.database.internal.SqlState.AMBIGUOUS_PARAMETER;
import static dev.miniwal.database.internal.SqlState.CANNOT_COERCE;
import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.INDETERMINATE_DATATYPE;
import static dev.miniwal.database.internal.SqlState.QUERY_CANCELED;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_PARAMETER;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.catalog.Attribute;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Cast;
import dev.miniwal.database.internal.expression.Scalar.Comparison;
import dev.miniwal.database.internal.expression.Scalar.Constant;
import dev.miniwal.database.internal.expression.Scalar.Placeholder;
import dev.miniwal.database.internal.expression.Scalar.Untyped;
import dev.miniwal.database.internal.function.Overloads;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.syntax.Expression.Parameter;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Lists;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Settles the types of one statement: it adds casts, picks overloads, infers parameters and folds constants. */
public final class Typing {
    private static final int LARGE_CONSTANT_BYTES = 64 << 10;

    private final Binding binding;
    private final List<Type> parameterTypes;
    private final boolean allowsParameters;
    private @Nullable SqlException failure;
    private int conditionalDepth;
    boolean folds = true;

    /** Whether the plan holds something that should not be kept for other statements: see {@link Binding#isGeneric}. */
    boolean isSpecific;

    Typing(Binding binding, @Nullable List<Type> declared) {
        this.binding = binding;
        this.parameterTypes = new ArrayList<>(declared == null ? List.of() : declared);
        this.allowsParameters = declared != null;
    }

    public List<Type> parameterTypes() {
        int unknown = parameterTypes.indexOf(Type.UNKNOWN);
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
            parameterTypes.add(Type.UNKNOWN);
        }
        return new Placeholder(parameterTypes.get(parameter.number() - 1), parameter.number() - 1);
    }

    /** Returns null if there is no cast that willing. */
    public @Nullable Scalar tryCast(Scalar scalar, Type to, Strength strength) {
        return Casts.allows(scalar.type(), to, strength) ? cast(scalar, to, strength == Strength.EXPLICIT) : null;
    }

    /** For a value that a clause needs in one type. */
    public Scalar require(Scalar scalar, Type type, String clause, int position) {
        Scalar cast = tryCast(scalar, type, Strength.ASSIGNMENT);
        if (cast == null) {
            throw DATATYPE_MISMATCH.error(
                    "argument of " + clause + " must be type " + type + ", not type " + scalar.type(), position);
        }
        return cast;
    }

    /** For a value that is stored in a column. */
    public Scalar assign(Scalar value, Attribute column, int position) {
        Scalar cast = tryCast(value, column.type(), Strength.ASSIGNMENT);
        if (cast == null) {
            throw DATATYPE_MISMATCH.error(
                    "column " + quote(column.name()) + " is of type " + column.type() + " but expression is of type "
                            + value.type(),
                    position);
        }
        return cast;
    }

    /** What nothing has given a type is text. */
    public Scalar settle(Scalar scalar) {
        return scalar.base() == Base.UNKNOWN ? cast(scalar, Type.TEXT, false) : scalar;
    }

    Scalar cast(Scalar scalar, Type to, boolean explicit) {
        Scalar typed = scalar.base() == Base.UNKNOWN ? giveType(scalar, to) : scalar;
        if (typed.type().isSameAs(to)
                && (to.modifier() < 0 || to.modifier() == typed.type().modifier())) {
            return typed;
        }
        Cast cast = new Cast(to, typed, explicit);
        return Casts.dependsOnSession(typed.type(), to) ? cast : fold(cast);
    }

    private Scalar giveType(Scalar scalar, Type wanted) {
        Type type = wanted.unmodified();
        if (scalar instanceof Placeholder placeholder) {
            Type earlier = parameterTypes.get(placeholder.index());
            if (!Casts.allows(earlier, type, Strength.IMPLICIT)) {
                throw AMBIGUOUS_PARAMETER.error(
                        "inconsistent types deduced for parameter $" + (placeholder.index() + 1));
            }
            parameterTypes.set(placeholder.index(), earlier.base() == Base.UNKNOWN ? type : earlier);
            return new Placeholder(parameterTypes.get(placeholder.index()), placeholder.index());
        }
        Untyped literal = (Untyped) scalar;
        // Such as 'now', or a date in the session's order.
        isSpecific |= literal.text() != null && (type.base() == Base.TIME || Casts.dependsOnSession(Type.TEXT, type));
        try {
            // An interval's fields say what a bare number counts.
            return new Constant(
                    type, literal.text() == null ? null : TextForm.parse(literal.text(), wanted, binding.lookup()));
        } catch (SqlException e) {
            throw e.withPosition(literal.position());
        }
    }

    /** The type that the branches of a CASE, a UNION or the like all turn into. It keeps a modifier that they share. */
    static Type common(List<Type> types, String construct, int position) {
        Type common = Type.UNKNOWN;
        for (Type next : types) {
            if (next.base() != Base.UNKNOWN
                    && common.base() != Base.UNKNOWN
                    && next.base().category() != common.base().category()) {
                throw DATATYPE_MISMATCH.error(
                        construct + " types " + common + " and " + next + " cannot be matched", position);
            }
            common = Overloads.wider(common, next);
        }
        for (Type next : types) {
            if (!Casts.allows(next, common, Strength.IMPLICIT)
                    && !(next.base().isString() && common.base().isString())) {
                throw CANNOT_COERCE.error(construct + " could not convert type " + next + " to " + common, position);
            } else if (next.base() == Base.RECORD && !haveSameFields(next, common)) {
                throw unsupported(construct + " of records whose fields differ in type")
                        .withPosition(position);
            }
        }
        return common.base() == Base.UNKNOWN ? Type.TEXT : Set.copyOf(types).size() == 1 ? common : common.unmodified();
    }

    private static boolean haveSameFields(Type left, Type right) {
        return left.members().size() == right.members().size()
                && IntStream.range(0, left.members().size())
                        .allMatch(i -> Lists.typeAt(left, i).isSameAs(Lists.typeAt(right, i))
                                && haveSameFields(Lists.typeAt(left, i), Lists.typeAt(right, i)));
    }

    static List<Type> typesOf(List<Scalar> scalars) {
        return scalars.stream().map(Scalar::type).toList();
    }

    List<Scalar> castAll(List<Scalar> scalars, Type type) {
        return scalars.stream().map(scalar -> cast(scalar, type, false)).toList();
    }

    Call call(String name, List<Scalar> arguments, List<String> argumentNames, int position) {
        Overloads.Match match = choose(name, arguments, argumentNames, position);
        List<Scalar> operands = new ArrayList<>();
        for (Type type : match.operandTypes()) {
            int given = match.places().indexOf(operands.size());
            operands.add(
                    given < 0
                            ? new Constant(
                                    type,
                                    match.routine()
                                            .inputs()
                                            .get(operands.size())
                                            .defaultValue())
                            : cast(arguments.get(given), type, false));
        }
        if (match.routine().kind() == Routine.Kind.VOLATILE) {
            binding.effects++;
            // Two mentions of a call are one value only if they are written alike, which parameters could hide.
            isSpecific |= !parameterTypes.isEmpty();
        }
        return new Call(match.resultType(), match.routine(), operands, match.operandTypes());
    }

    private Overloads.Match choose(String name, List<Scalar> arguments, List<String> argumentNames, int position) {
        try {
            return Overloads.choose(
                    binding.context().functions(),
                    name,
                    arguments.stream()
                            .map(argument -> argument.type().unmodified())
                            .toList(),
                    argumentNames);
        } catch (SqlException e) {
            throw e.withPosition(position);
        }
    }

    /** The call of a function or operator that has one value. */
    Scalar apply(String name, int position, Scalar... arguments) {
        Comparing comparing = Comparing.of(name);
        if (comparing != null && arguments.length == 2) {
            return fold(compare(comparing, arguments[0], arguments[1], position));
        }
        Call call = call(name, List.of(arguments), Collections.nCopies(arguments.length, ""), position);
        return call.routine().kind() == Routine.Kind.IMMUTABLE ? fold(call) : call;
    }

    Comparison compare(Comparing operator, Scalar left, Scalar right, int position) {
        Type known = (left.base() == Base.UNKNOWN ? right : left).type();
        Type other = (left.base() == Base.UNKNOWN ? left : right).type();
        boolean derived = known.isArray() || known.base() == Base.ENUM || known.base() == Base.RECORD;
        if (derived
                && Ordering.exists(known)
                && (other.base() == Base.UNKNOWN || (other.isSameAs(known) && haveSameFields(known, other)))) {
            return new Comparison(
                    operator, cast(left, known.unmodified(), false), cast(right, known.unmodified(), false));
        }
        List<Type> types = choose(operator.symbol(), List.of(left, right), List.of("", ""), position)
                .operandTypes();
        Type both = types.get(0).equals(types.get(1)) ? types.get(0) : Type.DOUBLE;
        return new Comparison(
                operator,
                cast(cast(left, types.get(0), false), both, false),
                cast(cast(right, types.get(1), false), both, false));
    }

    /** Binds what may never be evaluated, so that a constant in it fails only if it is reached. */
    <T> T conditionally(Supplier<T> work) {
        conditionalDepth++;
        T bound = work.get();
        conditionalDepth--;
        return bound;
    }

    Scalar fold(Scalar scalar) {
        for (Scalar operand : scalar.operands()) {
            if (!(operand instanceof Constant)) {
                // With constants for the parameters this would be folded, and could fail before any row is read.
                isSpecific |= !isWidenedParameter(scalar)
                        && scalar.operands().stream().allMatch(Typing::isFixed);
                return scalar;
            }
        }
        if (!folds) {
            return scalar;
        }
        try {
            Object value = scalar.evaluate(Scalar.NO_ROW, new Execution(binding.context(), Scalar.NO_ROW));
            isSpecific |= Footprint.of(value) > LARGE_CONSTANT_BYTES;
            return new Constant(scalar.type(), value);
        } catch (SqlException e) {
            if (QUERY_CANCELED.is(e)) {
                throw e;
            }
            isSpecific = true;
            failure = failure == null && conditionalDepth == 0 ? e : failure;
            return scalar;
        }
    }

    private static boolean isFixed(Scalar scalar) {
        return scalar instanceof Constant || scalar instanceof Placeholder || isWidenedParameter(scalar);
    }

    private static boolean isWidenedParameter(Scalar scalar) {
        return scalar instanceof Cast
                && scalar.base() == Base.BIGINT
                && scalar.operands().get(0) instanceof Placeholder;
    }
}
