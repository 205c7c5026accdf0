package dev.miniwal.database.internal.expression;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An expression with its names looked up and its types settled. Two that mean the same are equal, which is how {@code
 * GROUP BY}, {@code ORDER BY} and the use of a primary key recognise them.
 */
public sealed interface Scalar {
    Object[] NO_ROW = {};

    Type type();

    @Nullable
    Object evaluate(Object[] row, Execution run);

    default List<Scalar> operands() {
        return List.of();
    }

    default SqlType base() {
        return type().base();
    }

    /** NULL is not true. */
    default boolean holds(Object[] row, Execution run) {
        return evaluate(row, run) instanceof Boolean truth && truth;
    }

    /** Whether it has one value for a whole run of its statement. */
    default boolean isFixed() {
        return operands().stream().allMatch(Scalar::isFixed);
    }

    static Object[] evaluateAll(List<Scalar> scalars, Object[] row, Execution run) {
        Object[] values = new Object[scalars.size()];
        long length = 0;
        for (int i = 0; i < values.length; i++) {
            values[i] = scalars.get(i).evaluate(row, run);
            length += Footprint.lengthOf(values[i]);
            if (length > Footprint.MAX_LENGTH) {
                throw SqlState.PROGRAM_LIMIT_EXCEEDED.error(
                        "a row's values are together longer than the limit of " + Footprint.MAX_LENGTH);
            }
        }
        return values;
    }

    /** The scalars that give a truth value. */
    sealed interface Condition extends Scalar {
        @Override
        default Type type() {
            return Type.of(SqlType.BOOLEAN);
        }
    }

    record Constant(Type type, @Nullable Object value) implements Scalar {
        public static final Constant TRUE = new Constant(Type.of(SqlType.BOOLEAN), true);

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return value;
        }
    }

    /** A quoted string or NULL that still waits to be told its type. */
    record Untyped(@Nullable String text, int position) implements Scalar {
        @Override
        public Type type() {
            return Type.of(SqlType.UNKNOWN);
        }

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return text;
        }
    }

    record Placeholder(Type type, int index) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return run.parameter(index);
        }
    }

    record Field(Type type, int index) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return row[index];
        }

        @Override
        public boolean isFixed() {
            return false;
        }
    }

    record Cast(Type type, Scalar operand, boolean explicit) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            Object value = operand.evaluate(row, run);
            return value == null
                    ? null
                    : type.fit(
                            Casts.convert(
                                    value,
                                    operand.base(),
                                    type.base(),
                                    run.context().zone()),
                            explicit);
        }

        @Override
        public List<Scalar> operands() {
            return List.of(operand);
        }
    }

    record Call(Type type, Routine routine, List<Scalar> operands) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return routine.call(evaluateAll(operands, row, run), run.context());
        }

        @Override
        public boolean isFixed() {
            return routine.kind() != Routine.Kind.VOLATILE && Scalar.super.isFixed();
        }
    }

    /** AND, which any false operand decides, or OR, which any true one does. Otherwise a NULL makes it NULL. */
    record Junction(boolean decisive, List<Scalar> operands) implements Condition {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            boolean sawNull = false;
            for (Scalar operand : operands) {
                Object value = operand.evaluate(row, run);
                if (value != null && (Boolean) value == decisive) {
                    return decisive;
                }
                sawNull |= value == null;
            }
            return sawNull ? null : !decisive;
        }
    }

    record Not(List<Scalar> operands) implements Condition {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return operands.get(0).evaluate(row, run) instanceof Boolean truth ? !truth : null;
        }
    }

    record Is(@Nullable Boolean expected, List<Scalar> operands) implements Condition {
        @Override
        public Object evaluate(Object[] row, Execution run) {
            return Objects.equals(operands.get(0).evaluate(row, run), expected);
        }
    }

    record Differs(List<Scalar> operands) implements Condition {
        @Override
        public Object evaluate(Object[] row, Execution run) {
            return Ordering.compareNullsLast(
                            operands.get(0).evaluate(row, run),
                            operands.get(1).evaluate(row, run),
                            operands.get(0).base())
                    != 0;
        }
    }

    /** Conditions and results in turn, then the result if no condition holds. */
    record Choice(Type type, List<Scalar> operands) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            int last = operands.size() - 1;
            int next = 0;
            while (next < last && !operands.get(next).holds(row, run)) {
                next += 2;
            }
            return operands.get(Math.min(next + 1, last)).evaluate(row, run);
        }
    }

    /**
     * One of the operands that are not NULL.
     *
     * @param direction 1 for the greatest, -1 for the least, 0 for the first
     */
    record Pick(Type type, int direction, List<Scalar> operands) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            Object best = null;
            for (int i = 0; i < operands.size() && (best == null || direction != 0); i++) {
                Object value = operands.get(i).evaluate(row, run);
                if (best == null || (value != null && Ordering.compare(value, best, type.base()) * direction > 0)) {
                    best = value;
                }
            }
            return best;
        }
    }

    /** Evaluates the subject of an IN, BETWEEN, CASE or NULLIF once, for a body that uses it many times. */
    record With(Scalar subject, Slot slot, Scalar body) implements Scalar {
        @Override
        public Type type() {
            return body.type();
        }

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            slot.value = subject.evaluate(row, run);
            return body.evaluate(row, run);
        }

        @Override
        public List<Scalar> operands() {
            return List.of(subject, body);
        }
    }

    /** Where a {@link With} keeps its subject. A statement is only ever run by one thread. */
    final class Slot implements Scalar {
        private final Type type;
        private @Nullable Object value;

        Slot(Type type) {
            this.type = type;
        }

        @Override
        public Type type() {
            return type;
        }

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return value;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Slot slot && type.equals(slot.type);
        }

        @Override
        public int hashCode() {
            return type.hashCode();
        }
    }
}
