package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;

import dev.miniwal.database.internal.function.Routine.Body;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Timestamps;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiFunction;

/** The arithmetic of dates, times and intervals. */
public final class DateOperators {
    private DateOperators() {}

    public static void define(Library library) {
        addition(library, "date", "int4", "date", IMMUTABLE, a -> Timestamps.checkedDay(a.integer(0) + a.integer(1)));
        library.define("-(date, int4) date", IMMUTABLE, a -> Timestamps.checkedDay(a.integer(0) - a.integer(1)));
        library.define("-(date, date) int4", IMMUTABLE, a -> a.integer(0) - a.integer(1));
        addition(
                library,
                "date",
                "time",
                "timestamp",
                IMMUTABLE,
                a -> Timestamps.checked(Timestamps.startOf(a.integer(0)) + a.integer(1)));
        shifts(
                library,
                "date",
                "timestamp",
                IMMUTABLE,
                (a, by) -> Timestamps.plus(Timestamps.startOf(a.integer(0)), by, ZoneOffset.UTC));
        shifts(
                library,
                "timestamp",
                "timestamp",
                IMMUTABLE,
                (a, by) -> Timestamps.plus(a.integer(0), by, ZoneOffset.UTC));
        shifts(
                library,
                "timestamptz",
                "timestamptz",
                STABLE,
                (a, by) -> Timestamps.plus(a.integer(0), by, a.context().zone()));
        shifts(
                library,
                "time",
                "time",
                IMMUTABLE,
                (a, by) -> Math.floorMod(
                        a.integer(0) + by.micros() % Timestamps.MICROS_PER_DAY, Timestamps.MICROS_PER_DAY));
        for (String type : List.of("timestamp", "timestamptz")) {
            library.define(
                    "-(" + type + ", " + type + ") interval",
                    IMMUTABLE,
                    a -> inDays(new Interval(0, 0, a.integer(0))
                            .plus(new Interval(0, 0, -a.integer(1)))
                            .micros()));
        }
        library.define("-(time, time) interval", IMMUTABLE, a -> new Interval(0, 0, a.integer(0) - a.integer(1)));
        library.define(
                "+(interval, interval) interval", IMMUTABLE, a -> a.interval(0).plus(a.interval(1)));
        library.define(
                "-(interval, interval) interval",
                IMMUTABLE,
                a -> a.interval(0).plus(a.interval(1).negated()));
        library.define("-(interval) interval", IMMUTABLE, a -> a.interval(0).negated());
        library.define("*(interval, float8) interval", IMMUTABLE, a -> times(a.interval(0), a.real(1)));
        library.define("*(float8, interval) interval", IMMUTABLE, a -> times(a.interval(1), a.real(0)));
        library.define("/(interval, float8) interval", IMMUTABLE, a -> {
            Operators.divisor(a.real(1) == 0 ? 0 : 1);
            return a.interval(0).scaled(part -> part / a.real(1));
        });
    }

    private static Interval times(Interval interval, double factor) {
        if (Double.isInfinite(factor)) {
            throw unsupported("an infinite interval");
        }
        return interval.scaled(part -> part * factor);
    }

    private static Interval inDays(long micros) {
        return Interval.of(0, micros / Timestamps.MICROS_PER_DAY, micros % Timestamps.MICROS_PER_DAY);
    }

    private static void shifts(
            Library library,
            String type,
            String result,
            Routine.Kind kind,
            BiFunction<Arguments, Interval, Object> shift) {
        addition(library, type, "interval", result, kind, a -> shift.apply(a, a.interval(1)));
        library.define(
                "-(" + type + ", interval) " + result,
                kind,
                a -> shift.apply(a, a.interval(1).negated()));
    }

    /** In either order. */
    private static void addition(
            Library library, String left, String right, String result, Routine.Kind kind, Body body) {
        library.define("+(" + left + ", " + right + ") " + result, kind, body);
        library.define(
                "+(" + right + ", " + left + ") " + result,
                kind,
                a -> body.apply(new Arguments(new Object[] {a.get(1), a.get(0)}, List.of(), a.context())));
    }
}
