package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.NULL_VALUE_NOT_ALLOWED;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.settings.EngineSettings;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Frontier;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.SegmentStatus;
import dev.miniwal.wal.host.InjectionPoints;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The functions and views that steer and watch the life of segments, and the injection points along it. */
public final class SegmentFunctions {
    private SegmentFunctions() {}

    public static void define(Library functions, Library views) {
        functions.define(
                "pg_wal_preallocate() int8",
                VOLATILE,
                a -> preallocate(a, a.context().settings().get(EngineSettings.MIN_WAL_SIZE), false));
        for (String type : List.of("numeric", "text")) {
            functions.defineForNullsToo(
                    "pg_wal_preallocate(bytes " + type + ", force bool = false) int8", VOLATILE, a -> {
                        if (a.isNull(0) || a.isNull(1)) {
                            throw NULL_VALUE_NOT_ALLOWED.error("the arguments of pg_wal_preallocate must not be NULL");
                        }
                        return preallocate(a, Sizes.parse(a.get(0).toString()), a.truth(1));
                    });
        }
        functions.define("pg_wal_trim() int8", VOLATILE, a ->
                (long) a.engine().segments().trim());
        functions.define("pg_wal_frontier() (timeline_id int4, segment_number int8, file_name text)", ROWS, a -> {
            Frontier frontier = a.engine().segments().frontier();
            return Rows.single((long) frontier.timeline(), frontier.segment(), frontier.fileName());
        });
        views.define(
                "pg_wal_segments() (name text, state text, origin text, kept_by text)",
                ROWS,
                a -> Rows.of(a.engine().segments().list().stream().map(SegmentFunctions::segmentRow)));
        views.define(
                """
                pg_stat_wal_segments() (created_inline int8, created_ahead int8, recycled int8, removed int8, \
                frontier_fallbacks int8, directory_syncs int8, wait_time float8)""",
                ROWS,
                a -> Rows.single(
                        a.count(Counter.SEGMENTS_CREATED_INLINE),
                        a.count(Counter.SEGMENTS_CREATED_AHEAD),
                        a.count(Counter.SEGMENTS_RECYCLED),
                        a.count(Counter.SEGMENTS_REMOVED),
                        a.count(Counter.FRONTIER_FALLBACKS),
                        a.count(Counter.DIRECTORY_SYNCS),
                        a.millis(Counter.SEGMENT_WAIT_NANOS)));

        functions.define(
                "injection_points_attach(point_name text, action text) void",
                VOLATILE,
                a -> atPoint(a, (points, point) -> points.attach(point, action(a.text(1)))));
        functions.define(
                "injection_points_wakeup(point_name text) void", VOLATILE, a -> atPoint(a, InjectionPoints::wakeup));
        functions.define(
                "injection_points_detach(point_name text) void", VOLATILE, a -> atPoint(a, InjectionPoints::detach));
        views.define(
                "pg_injection_points() (name text, description text, action text, waiting int4)",
                ROWS,
                a -> Rows.of(Stream.of(InjectionPoint.values())
                        .map(point -> pointRow(a.engine().injectionPoints(), point))));
    }

    private static long preallocate(Arguments a, long bytes, boolean force) {
        try {
            return a.engine().segments().preallocate(bytes, force, a.context()::isCancelled);
        } catch (IllegalArgumentException refusal) {
            throw INVALID_PARAMETER_VALUE.error(requireNonNull(refusal.getMessage()));
        }
    }

    private static Object[] segmentRow(SegmentStatus segment) {
        return new Object[] {
            segment.name(),
            words(segment.state()),
            words(segment.origin()),
            segment.keptBy().isEmpty() ? null : segment.keptBy()
        };
    }

    private static Object[] pointRow(InjectionPoints points, InjectionPoint point) {
        String action = points.action(point).map(SegmentFunctions::words).orElse(null);
        return new Object[] {point.toString(), point.description(), action, (long) points.waiting(point)};
    }

    private static String atPoint(Arguments a, BiConsumer<InjectionPoints, InjectionPoint> change) {
        InjectionPoint point = InjectionPoint.named(a.text(0))
                .orElseThrow(() -> UNDEFINED_OBJECT
                        .error("injection point " + quote(a.text(0)) + " does not exist")
                        .withHint("The view pg_injection_points lists them."));
        try {
            change.accept(a.engine().injectionPoints(), point);
        } catch (IllegalStateException refusal) {
            throw OBJECT_NOT_IN_PREREQUISITE_STATE.error(requireNonNull(refusal.getMessage()));
        }
        return "";
    }

    private static InjectionPoint.Action action(String name) {
        return Stream.of(InjectionPoint.Action.values())
                .filter(action -> words(action).equals(name))
                .findAny()
                .orElseThrow(() ->
                        INVALID_PARAMETER_VALUE.error("the action must be wait, error or notice, not " + quote(name)));
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
