package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.wal.host.Scheduler;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Series, time, chance and settings. Time and chance are the engine's, so that a seed decides them too. */
public final class Utilities {
    private static final long CANCEL_POLL_NANOS = 10_000_000;

    private Utilities() {}

    public static void define(Library functions, Library views) {
        functions.define("generate_series(start int4, stop int4, step int4 = 1) int4", ROWS, Utilities::series);
        functions.define("generate_series(start int8, stop int8, step int8 = 1) int8", ROWS, Utilities::series);
        functions.define(
                "generate_series(start numeric, stop numeric, step numeric = 1) numeric",
                ROWS,
                Utilities::numericSeries);
        functions.define(
                "generate_series(start timestamp, stop timestamp, step interval) timestamp",
                ROWS,
                a -> timeSeries(a, ZoneOffset.UTC));
        functions.define(
                "generate_series(start timestamptz, stop timestamptz, step interval) timestamptz",
                ROWS,
                a -> timeSeries(a, a.context().zone()));
        functions.define(
                "current_setting(name text, missing_ok bool) text",
                STABLE,
                a -> a.truth(1)
                                && a.context().settings().rows().stream()
                                        .noneMatch(row -> row.name().equalsIgnoreCase(a.text(0)))
                        ? null
                        : a.context().settings().show(a.text(0)));
        functions.define("now() timestamptz", STABLE, Utilities::now);
        functions.define("current_timestamp() timestamptz", STABLE, Utilities::now);
        functions.define(
                "localtimestamp() timestamp",
                STABLE,
                a -> Timestamps.utcToLocal(now(a), a.context().zone()));
        functions.define(
                "clock_timestamp() timestamptz",
                VOLATILE,
                a -> Timestamps.of(a.engine().environment().clock().instant()));
        functions.define("pg_sleep(seconds float8) void", VOLATILE, Utilities::sleep);
        functions.define(
                "random() float8",
                VOLATILE,
                a -> a.engine().environment().random().nextDouble());
        functions.define(
                "gen_random_uuid() uuid",
                VOLATILE,
                a -> randomUuid(a.engine().environment().random()));
        functions.define("pg_size_bytes(text) int8", IMMUTABLE, a -> Sizes.parse(a.text(0)));
        functions.define("pg_size_pretty(numeric) text", IMMUTABLE, a -> Sizes.format(a.numeric(0)));
        functions.define("version() text", STABLE, a -> "PostgreSQL " + SqlSettings.SERVER_VERSION.defaultValue());
        functions.define(
                "current_setting(name text) text",
                STABLE,
                a -> a.context().settings().show(a.text(0)));
        functions.define("set_config(name text, value text, is_local bool) text", VOLATILE, a -> {
            a.context().setSetting(a.text(0), a.text(1), a.truth(2));
            return a.context().settings().show(a.text(0));
        });
        functions.define("pg_reload_conf() bool", VOLATILE, a -> {
            a.engine().reloadSettings();
            return true;
        });
        views.define(
                """
                pg_settings() (name text, setting text, unit text, short_desc text, context text, vartype text, \
                source text, min_val text, max_val text, enumvals text, boot_val text, reset_val text, \
                sourcefile text, sourceline int4, pending_restart bool)""", ROWS, a -> Rows.of(a.context().settings().rows().stream().map(Utilities::settingRow)));
    }

    private static long now(Arguments a) {
        return Timestamps.of(a.context().transactionStart());
    }

    private static Rows series(Arguments a) {
        long stop = a.integer(1);
        long step = a.integer(2);
        int direction = direction(Long.signum(step));
        return new Rows() {
            private long next = a.integer(0);
            private boolean overflowed;

            @Override
            public Object @Nullable [] next() {
                long value = next;
                if (overflowed || Long.compare(value, stop) == direction) {
                    return null;
                }
                next += step;
                overflowed = Long.compare(next, value) != direction;
                return new Object[] {value};
            }
        };
    }

    private static Rows numericSeries(Arguments a) {
        int direction = direction(a.numeric(2).signum());
        return Rows.of(
                Stream.iterate(a.numeric(0), value -> value.compareTo(a.numeric(1)) != direction, a.numeric(2)::add)
                        .map(value -> new Object[] {value}));
    }

    private static Rows timeSeries(Arguments a, ZoneId zone) {
        int direction = direction(a.interval(2).span().signum());
        return Rows.of(Stream.iterate(
                        a.integer(0),
                        value -> Long.compare(value, a.integer(1)) != direction,
                        value -> Timestamps.plus(value, a.interval(2), zone))
                .map(value -> new Object[] {value}));
    }

    private static int direction(int signOfStep) {
        if (signOfStep == 0) {
            throw INVALID_PARAMETER_VALUE.error("step size cannot equal zero");
        }
        return signOfStep;
    }

    private static String sleep(Arguments a) {
        Scheduler scheduler = a.engine().environment().scheduler();
        long nanos = (long) (a.real(0) * 1e9);
        long start = scheduler.nanoTime();
        for (long slept = 0; slept < nanos; slept = scheduler.nanoTime() - start) {
            scheduler.park(Math.min(nanos - slept, CANCEL_POLL_NANOS));
            if (a.context().isCancelled() || !a.engine().isRunning()) {
                a.context().checkCancelled();
            }
        }
        return "";
    }

    /** Six of the bits say that it is version 4 of the standard variant. */
    private static UUID randomUuid(RandomGenerator random) {
        return new UUID((random.nextLong() & ~0xF000L) | 0x4000, (random.nextLong() >>> 2) | Long.MIN_VALUE);
    }

    private static Object[] settingRow(Settings.Row row) {
        Integer line = row.sourceLine();
        return new Object[] {
            SqlSettings.displayName(row.name()),
            row.setting(),
            row.unit(),
            row.description(),
            row.context(),
            row.type(),
            row.source(),
            row.min(),
            row.max(),
            row.enumValues().isEmpty() ? null : "{" + String.join(",", row.enumValues()) + "}",
            row.bootValue(),
            row.resetValue(),
            row.sourceFile(),
            line == null ? null : line.longValue(),
            row.pendingRestart()
        };
    }
}
