package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.plan.Plan;
import dev.miniwal.database.internal.syntax.Statement.Explain;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.wal.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * {@code EXPLAIN}. With {@code ANALYZE} it also runs the statement. The figures of {@code WAL} are what the whole engine
 * logged meanwhile, where PostgreSQL counts for one backend. As there, they leave out the commit.
 */
record ExplainPlan(Explain explain, Plan explained, Backend backend) implements Plan {
    ExplainPlan {
        if (explain.wal() && !explain.analyze()) {
            throw INVALID_PARAMETER_VALUE.error("EXPLAIN option WAL requires ANALYZE");
        }
    }

    @Override
    public List<ResultColumn> columns() {
        return List.of(new ResultColumn("QUERY PLAN", Type.TEXT, null));
    }

    @Override
    public Outcome start(Execution run) {
        List<String> lines = new ArrayList<>(explained.explain(backend.zone()));
        if (explain.analyze()) {
            long[] before = logged();
            lines.set(0, lines.get(0) + " (actual rows=" + runToEnd(run) + ")");
            long[] after = logged();
            if (explain.wal() && after[0] > before[0]) {
                lines.add(
                        1,
                        "  WAL: records=" + (after[0] - before[0])
                                + (after[1] > before[1] ? " fpi=" + (after[1] - before[1]) : "") + " bytes="
                                + (after[2] - before[2]));
            }
        }
        return new Outcome("EXPLAIN", Outcome.UNCOUNTED, Rows.of(lines.stream().map(line -> new Object[] {line})));
    }

    /** Returns how many rows it gave. */
    private long runToEnd(Execution run) {
        Rows rows = explained.start(run).rows();
        try {
            long count = 0;
            while (rows.next() != null) {
                count++;
            }
            return count;
        } finally {
            rows.close();
        }
    }

    private long[] logged() {
        return Stream.of(Counter.RECORDS, Counter.PAGE_IMAGES, Counter.RECORD_BYTES)
                .mapToLong(backend.engine()::count)
                .toArray();
    }
}
