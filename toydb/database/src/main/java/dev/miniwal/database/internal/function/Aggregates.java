package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.function.Routine.Kind.AGGREGATE;

import dev.miniwal.database.internal.function.Routine.Accumulator;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The aggregates. Sums are exact, in a type wide enough, except of {@code double precision}. */
public final class Aggregates {
    private Aggregates() {}

    public static void define(Library library) {
        library.define("count() int8", AGGREGATE, a -> new Count());
        library.define("count(any) int8", AGGREGATE, a -> new Count());
        for (String type :
                "int2 int4 int8 numeric float4 float8 text bpchar bytea date time timestamp timestamptz interval pg_lsn oid anyelement[]"
                        .split(" ", -1)) {
            library.define("min(" + type + ") " + type, AGGREGATE, a -> extreme(a.type(0), -1));
            library.define("max(" + type + ") " + type, AGGREGATE, a -> extreme(a.type(0), 1));
        }
        library.define("min(anyenum) anyelement", AGGREGATE, a -> extreme(a.type(0), -1));
        library.define("max(anyenum) anyelement", AGGREGATE, a -> extreme(a.type(0), 1));
        for (String name : List.of("bool_and", "every")) {
            fold(library, name + "(bool) bool", (all, next) -> (Boolean) all && (Boolean) next);
        }
        fold(library, "bool_or(bool) bool", (any, next) -> (Boolean) any || (Boolean) next);
        for (String type : List.of("int2", "int4")) {
            fold(library, "sum(" + type + ") int8", (sum, next) -> (Long) sum + (Long) next);
        }
        for (String type : List.of("int8", "numeric")) {
            library.define(
                    "sum(" + type + ") numeric",
                    AGGREGATE,
                    a -> new Fold(Aggregates::addExactly, (sum, count) -> Numbers.checked(exact(sum))));
        }
        for (String type : List.of("int2", "int4", "int8", "numeric")) {
            library.define(
                    "avg(" + type + ") numeric",
                    AGGREGATE,
                    a -> new Fold(Aggregates::addExactly, (sum, count) -> Numbers.divide(exact(sum), exact(count))));
        }
        BinaryOperator<Object> addDoubles = (sum, next) -> Operators.add((Double) sum, (Double) next);
        fold(library, "sum(float4) float4", (sum, next) -> Numbers.toReal((Double) sum + (Double) next));
        fold(library, "sum(float8) float8", addDoubles);
        library.define(
                "avg(float8) float8",
                AGGREGATE,
                a -> new Fold(addDoubles, (sum, count) -> ((Double) sum + 0.0) / count));
        BinaryOperator<Object> addIntervals = (sum, next) -> ((Interval) sum).plus((Interval) next);
        fold(library, "sum(interval) interval", addIntervals);
        library.define(
                "avg(interval) interval",
                AGGREGATE,
                a -> new Fold(addIntervals, (sum, count) -> ((Interval) sum).scaled(part -> part / count)));
        library.define("string_agg(text, text) text", AGGREGATE, a -> new Joined());
        library.defineForNullsToo(
                "array_agg(anyelement) anyelement[]",
                AGGREGATE,
                a -> collecting(
                        rows -> rows.stream().map(row -> row[0]).collect(Collectors.toCollection(ArrayList::new))));
    }

    private static Accumulator extreme(Type type, int direction) {
        return new Fold(
                (best, next) -> Ordering.compare(best, next, type) * direction > 0 ? best : next,
                (best, count) -> best);
    }

    private static void fold(Library library, String signature, BinaryOperator<Object> step) {
        library.define(signature, AGGREGATE, a -> new Fold(step, (state, count) -> state));
    }

    /** Keeps the arguments of every row, and makes its result of them all. No rows give NULL. */
    static Accumulator collecting(Function<List<Object[]>, Object> finish) {
        List<Object[]> rows = new ArrayList<>();
        return new Accumulator() {
            @Override
            public long add(Object[] arguments) {
                rows.add(arguments);
                return Footprint.ofRow(arguments);
            }

            @Override
            public @Nullable Object result() {
                return rows.isEmpty() ? null : finish.apply(rows);
            }
        };
    }

    private static Object addExactly(Object sum, Object next) {
        return exact(sum).add(exact(next));
    }

    private static BigDecimal exact(Object number) {
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
    }

    private static final class Count implements Accumulator {
        private long count;

        @Override
        public long add(Object[] arguments) {
            count++;
            return 0;
        }

        @Override
        public Object result() {
            return count;
        }
    }

    /** Starts from the first value, so that no rows give NULL. */
    private static final class Fold implements Accumulator {
        private final BinaryOperator<Object> step;
        private final BiFunction<Object, Long, Object> finish;
        private @Nullable Object state;
        private long count;

        Fold(BinaryOperator<Object> step, BiFunction<Object, Long, Object> finish) {
            this.step = step;
            this.finish = finish;
        }

        @Override
        public long add(Object[] arguments) {
            Object before = state;
            state = state == null ? arguments[0] : step.apply(state, arguments[0]);
            count++;
            return state instanceof Number ? 0 : Footprint.of(state) - Footprint.of(before);
        }

        @Override
        public @Nullable Object result() {
            return state == null ? null : finish.apply(state, count);
        }
    }

    private static final class Joined implements Accumulator {
        private final StringBuilder text = new StringBuilder();
        private boolean started;

        @Override
        public long add(Object[] arguments) {
            int before = text.length();
            text.append(started && arguments[1] != null ? arguments[1] : "").append(arguments[0]);
            started = true;
            return (long) (Footprint.checkLength(text.length()) - before) * Character.BYTES;
        }

        @Override
        public @Nullable Object result() {
            return started ? text.toString() : null;
        }
    }
}
