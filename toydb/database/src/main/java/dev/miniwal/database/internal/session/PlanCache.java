package dev.miniwal.database.internal.session;

import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.Query;
import dev.miniwal.database.internal.syntax.Statement.Write;
import dev.miniwal.database.internal.syntax.StatementShape;
import dev.miniwal.database.sql.SqlException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shapes that a session has lately been sent as plain text. For a short statement, parsing and planning cost more than
 * the work, so from its second time on a shape keeps its plan. PostgreSQL does that only for prepared statements.
 */
final class PlanCache {
    private static final int CAPACITY = 64;

    private static final class Entry {
        int sightings;

        @Nullable
        GenericPlan plan;
    }

    /** The one that has gone unused for longest comes first. */
    private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

    @Nullable
    GenericPlan find(StatementShape shape) {
        Entry entry = entries.computeIfAbsent(shape.sql(), unseen -> new Entry());
        if (entries.size() > CAPACITY) {
            entries.remove(entries.keySet().iterator().next());
        }
        if (entry.sightings < 2 && ++entry.sightings == 2) {
            entry.plan = parse(shape);
        }
        return entry.plan != null && entry.plan.fits() ? entry.plan : null;
    }

    private static @Nullable GenericPlan parse(StatementShape shape) {
        try {
            Parser.Parsed parsed = Parser.script(shape.sql(), () -> {}).get(0);
            return parsed.statement() instanceof Query || parsed.statement() instanceof Write
                    ? new GenericPlan(parsed, shape.numbers().size())
                    : null;
        } catch (SqlException notWithParameters) {
            return null;
        }
    }
}
