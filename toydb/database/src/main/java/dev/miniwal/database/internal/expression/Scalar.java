package dev.miniwal.database.internal.expression;

import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Comparing;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Modifiers;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Tuple;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An expression with its names looked up and its types settled. Two that mean the same are equal, which is how {@code
 * GROUP BY}, {@code ORDER BY} and the choice of an index recognise them.
 *
 * <p>It is evaluated over a row. For a query, that has a slot for each column of each relation in the statement.
 */
public interface Scalar {
    Object[] NO_ROW = {};

    Type type();

    @Nullable
    Object evaluate(Object[] row, Execution run);

    default List<Scalar> operands() {
        return List.of();
    }

    default Base base() {
        return type().base();
    }

    /** NULL is not true. */
    default boolean holds(Object[] row, Execution run) {
        return evaluate(row, run) instanceof Boolean truth && truth;
    }

    /** Whether it, or any part of it, passes a test. */
    default boolean contains(Predicate<Scalar> test) {
        if (test.test(this)) {
            return true;
        }
        for (Scalar operand : operands()) {
            if (operand.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** Whether two evaluations over one row may differ, or do something. */
    default boolean isVolatile() {
        return contains(part -> part instanceof Call call
                ? call.routine().kind() == Routine.Kind.VOLATILE
                : part instanceof SubqueryScalar subquery && subquery.plan().isVolatile());
    }

    /** The slots that it reads. */
    default BitSet reads() {
        BitSet slots = new BitSet();
        contains(part -> {
            if (part instanceof Field field) {
                slots.set(field.slot());
            } else if (part instanceof SubqueryScalar subquery) {
                slots.or(subquery.plan().outerSlots());
            }
            return false;
        });
        return slots;
    }

    static Object[] evaluateAll(List<Scalar> scalars, Object[] row, Execution run) {
        Object[] values = new Object[scalars.size()];
        long length = 0;
        for (int i = 0; i < values.length; i++) {
            values[i] = scalars.get(i).evaluate(row, run);
            length = Footprint.addLength(length, values[i]);
        }
        return values;
    }

    /** What stands for the values in a hash table. Returns null if one is NULL and NULLs match nothing. */
    static @Nullable Object hashKey(List<Scalar> scalars, boolean nullsMatch, Object[] row, Execution run) {
        Object[] values = new Object[scalars.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = scalars.get(i).evaluate(row, run);
            if (value == null && !nullsMatch) {
                return null;
            }
            values[i] = value == null
                    ? null
                    : Ordering.hashable(value, scalars.get(i).type());
        }
        return values.length == 1 && values[0] != null ? values[0] : new Tuple(values);
    }

    /** The scalars that give a truth value. */
    interface Condition extends Scalar {
        @Override
        default Type type() {
            return Type.BOOLEAN;
        }
    }

    record Constant(Type type, @Nullable Object value) implements Scalar {
        public static final Constant TRUE = new Constant(Type.BOOLEAN, true);

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return value;
        }
    }

    /** A quoted string or NULL that still waits to be told its type. */
    record Untyped(@Nullable String text, int position) implements Scalar {
        @Override
        public Type type() {
            return Type.UNKNOWN;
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

    record Field(Type type, int slot) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return row[slot];
        }
    }

    /** If it changes nothing, each value stays as it is, and an index on the operand serves for the cast too */
    record Cast(Type type, Scalar operand, boolean explicit, boolean changesNothing) implements Scalar {
        public Cast(Type type, Scalar operand, boolean explicit) {
            this(type, operand, explicit, Casts.changesNothing(operand.type(), type));
        }

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            Object value = operand.evaluate(row, run);
            if (value == null || changesNothing) {
                return value;
            }
            Object converted = Casts.convert(value, operand.type(), type, run.context());
            return converted == null ? null : Modifiers.fit(converted, type, explicit);
        }

        @Override
        public List<Scalar> operands() {
            return List.of(operand);
        }
    }

    record Call(Type type, Routine routine, List<Scalar> operands, List<Type> operandTypes) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            return routine.call(evaluateAll(operands, row, run), operandTypes, run.context());
        }
    }

    /** Of two values of one type. */
    record Comparison(Comparing operator, Scalar left, Scalar right) implements Condition {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            Object first = left.evaluate(row, run);
            Object second = right.evaluate(row, run);
            return (first == null || second == null)
                    ? null
                    : operator.holds(Ordering.compare(first, second, left.type()));
        }

        @Override
        public List<Scalar> operands() {
            return List.of(left, right);
        }
    }

    /** AND, which any false operand decides, or OR, which any true one does. Otherwise a NULL makes it NULL. */
    record Junction(boolean decisive, List<Scalar> operands) implements Condition {
        public static Scalar and(List<Scalar> terms) {
            return terms.isEmpty() ? Constant.TRUE : terms.size() == 1 ? terms.get(0) : new Junction(false, terms);
        }

        /** What must all hold for a condition to hold. */
        public static List<Scalar> termsOf(Scalar condition) {
            if (condition instanceof Junction and && !and.decisive) {
                List<Scalar> terms = new ArrayList<>();
                and.operands.forEach(term -> terms.addAll(termsOf(term)));
                return terms;
            }
            return condition.equals(Constant.TRUE) ? List.of() : List.of(condition);
        }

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
                            operands.get(0).type())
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
                if (best == null || (value != null && Ordering.compare(value, best, type) * direction > 0)) {
                    best = value;
                }
            }
            return best;
        }
    }

    /** An array or a record, made of its operands. */
    record ListOf(Type type, List<Scalar> operands) implements Scalar {
        @Override
        public Object evaluate(Object[] row, Execution run) {
            return Arrays.asList(evaluateAll(operands, row, run));
        }
    }

    /** A field of a record, or an array's element by its subscript. Outside the array it is NULL. */
    record Element(Type type, Scalar list, Scalar subscript) implements Scalar {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            if (list.evaluate(row, run) instanceof List<?> values
                    && subscript.evaluate(row, run) instanceof Long number) {
                long index = number - list.type().lowerBound();
                return index >= 0 && index < values.size() ? values.get((int) index) : null;
            }
            return null;
        }

        @Override
        public List<Scalar> operands() {
            return List.of(list, subscript);
        }
    }

    /** Evaluates the subject of a BETWEEN, CASE or the like once, for a body that uses it many times. */
    record With(Scalar subject, Held held, Scalar body) implements Scalar {
        @Override
        public Type type() {
            return body.type();
        }

        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            held.value = subject.evaluate(row, run);
            return body.evaluate(row, run);
        }

        @Override
        public List<Scalar> operands() {
            return List.of(subject, body);
        }
    }

    /** {@code ANY}, which one true test decides, or {@code ALL}, which one false test does. */
    record Quantifier(boolean all, Scalar array, Held element, Scalar test) implements Condition {
        @Override
        public @Nullable Object evaluate(Object[] row, Execution run) {
            if (!(array.evaluate(row, run) instanceof List<?> elements)) {
                return null;
            }
            boolean sawNull = false;
            for (Object next : elements) {
                run.context().checkCancelled();
                element.value = next;
                Object outcome = test.evaluate(row, run);
                if (outcome != null && (Boolean) outcome != all) {
                    return !all;
                }
                sawNull |= outcome == null;
            }
            return sawNull ? null : all;
        }

        @Override
        public List<Scalar> operands() {
            return List.of(array, test);
        }
    }

    /** Where a {@link With} or a {@link Quantifier} keeps a value. A statement is only ever run by one thread. */
    final class Held implements Scalar {
        private final Type type;
        private @Nullable Object value;

        public Held(Type type) {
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
            return other instanceof Held held && type.equals(held.type);
        }

        @Override
        public int hashCode() {
            return type.hashCode();
        }
    }
}
