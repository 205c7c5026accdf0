package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.function.Routine.Kind.AGGREGATE;
import static dev.miniwal.database.sql.SqlType.BIGINT;
import static dev.miniwal.database.sql.SqlType.BOOLEAN;
import static dev.miniwal.database.sql.SqlType.DOUBLE;
import static dev.miniwal.database.sql.SqlType.INTEGER;
import static dev.miniwal.database.sql.SqlType.NUMERIC;
import static dev.miniwal.database.sql.SqlType.SMALLINT;
import static dev.miniwal.database.sql.SqlType.VOID;

import dev.miniwal.database.internal.function.Routine.Accumulator;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The aggregates. Sums are exact, in a type wide enough, except of {@code double precision}. */
final class Aggregates {
    private Aggregates() {}

    static void define(Library library) {
        library.define("count", List.of(), BIGINT, AGGREGATE, a -> new Count());
        for (SqlType type : Builtins.ORDERED_TYPES) {
            library.define("count", List.of(type), BIGINT, AGGREGATE, a -> new Count());
            if (type != BOOLEAN && type != SqlType.UUID) {
                fold(library, "min", type, type, (best, next) -> Ordering.compare(best, next, type) < 0 ? best : next);
                fold(library, "max", type, type, (best, next) -> Ordering.compare(best, next, type) > 0 ? best : next);
            }
        }
        library.define("count", List.of(VOID), BIGINT, AGGREGATE, a -> new Count());
        fold(library, "bool_and", BOOLEAN, BOOLEAN, (all, next) -> (Boolean) all && (Boolean) next);
        fold(library, "bool_or", BOOLEAN, BOOLEAN, (any, next) -> (Boolean) any || (Boolean) next);
        for (SqlType type : List.of(SMALLINT, INTEGER)) {
            fold(library, "sum", type, BIGINT, (sum, next) -> (Long) sum + (Long) next);
        }
        for (SqlType type : List.of(BIGINT, NUMERIC)) {
            library.define(
                    "sum",
                    List.of(type),
                    NUMERIC,
                    AGGREGATE,
                    a -> new Fold(Aggregates::addExactly, (sum, count) -> Numbers.checked(exact(sum))));
        }
        for (SqlType type : List.of(SMALLINT, INTEGER, BIGINT, NUMERIC)) {
            library.define(
                    "avg",
                    List.of(type),
                    NUMERIC,
                    AGGREGATE,
                    a -> new Fold(Aggregates::addExactly, (sum, count) -> Numbers.divide(exact(sum), exact(count))));
        }
        BinaryOperator<Object> addDoubles = (sum, next) -> Operators.add((Double) sum, (Double) next);
        fold(library, "sum", DOUBLE, DOUBLE, addDoubles);
        library.define(
                "avg(float8) float8",
                AGGREGATE,
                a -> new Fold(addDoubles, (sum, count) -> ((Double) sum + 0.0) / count));
        library.define("string_agg(text, text) text", AGGREGATE, a -> new Joined());
    }

    private static void fold(Library library, String name, SqlType input, SqlType result, BinaryOperator<Object> step) {
        library.define(name, List.of(input), result, AGGREGATE, a -> new Fold(step, (state, count) -> state));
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
        public int add(Object[] arguments) {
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
        public int add(Object[] arguments) {
            int before = Footprint.of(state);
            state = state == null ? arguments[0] : step.apply(state, arguments[0]);
            count++;
            return Footprint.of(state) - before;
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
        public int add(Object[] arguments) {
            int before = text.length();
            text.append(started && arguments[1] != null ? arguments[1] : "").append(arguments[0]);
            started = true;
            return (text.length() - before) * Character.BYTES;
        }

        @Override
        public @Nullable Object result() {
            return started ? text.toString() : null;
        }
    }
}
