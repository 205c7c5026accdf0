package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.engine.Engine;
import dev.miniwal.wal.Counter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code pg_stat_reset_shared} has noted. The engine's counters only grow, so the views subtract. For any thread. */
public final class CounterResets {
    private static final List<String> TARGETS = List.of("wal", "checkpointer", "wal_segments");

    private record Reset(Instant at, Map<Counter, Long> counts) {}

    private final Map<String, Reset> resets = new ConcurrentHashMap<>();

    public static void define(Library functions) {
        functions.define("pg_stat_reset_shared() void", VOLATILE, a -> reset(a, TARGETS));
        functions.defineForNullsToo(
                "pg_stat_reset_shared(target text) void",
                VOLATILE,
                a -> reset(a, a.isNull(0) ? TARGETS : List.of(a.text(0))));
    }

    private static String reset(Arguments a, List<String> targets) {
        if (!TARGETS.containsAll(targets)) {
            throw INVALID_PARAMETER_VALUE
                    .error("unrecognized reset target: \"" + targets.get(0) + "\"")
                    .withHint("The targets are " + String.join(", ", TARGETS) + ".");
        }
        Reset now = new Reset(
                a.context().statementStart(),
                Stream.of(Counter.values()).collect(Collectors.toMap(counter -> counter, a.engine()::count)));
        targets.forEach(target -> a.context().counterResets().resets.put(target, now));
        return "";
    }

    long count(Engine engine, Counter counter) {
        Reset reset = resets.get(targetOf(counter));
        return engine.count(counter) - (reset == null ? 0 : reset.counts().getOrDefault(counter, 0L));
    }

    static Instant lastOf(String target, Context context) {
        Reset reset = context.counterResets().resets.get(target);
        return reset == null ? context.openedAt() : reset.at();
    }

    private static String targetOf(Counter counter) {
        return switch (counter) {
            case RECORDS, PAGE_IMAGES, RECORD_BYTES, BUFFERS_FULL, WRITES, SYNCS -> "wal";
            case CHECKPOINTS_TIMED,
                    CHECKPOINTS_REQUESTED,
                    CHECKPOINTS_DONE,
                    CHECKPOINT_WRITE_NANOS,
                    CHECKPOINT_SYNC_NANOS,
                    CHECKPOINT_BUFFERS -> "checkpointer";
            case SEGMENTS_CREATED_INLINE,
                    SEGMENTS_CREATED_AHEAD,
                    SEGMENTS_RECYCLED,
                    SEGMENTS_REMOVED,
                    FRONTIER_FALLBACKS,
                    DIRECTORY_SYNCS,
                    SEGMENT_WAIT_NANOS -> "wal_segments";
            default -> "";
        };
    }
}
