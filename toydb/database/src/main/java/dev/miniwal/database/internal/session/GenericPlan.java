package dev.miniwal.database.internal.session;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.syntax.Parser;
import dev.miniwal.database.internal.syntax.StatementShape;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One plan for all the statements of a {@link StatementShape}, if that would do just what a plan of their own does. */
final class GenericPlan {
    /** The classes of SQLSTATE that blame the text, and not the moment as a cancel or a deadlock does. */
    private static final Set<String> FAULTS_OF_TEXT = Set.of("0A", "22", "3F", "42");

    final Parser.Parsed parsed;
    private final List<Type> types;
    private Prepared.@Nullable Bound bound;
    private boolean fits = true;

    GenericPlan(Parser.Parsed parsed, int numbers) {
        this.parsed = parsed;
        this.types = Collections.nCopies(numbers, Type.INTEGER);
    }

    boolean fits() {
        return fits;
    }

    /** Null if the statement needs its own plan, which also gives any error its right place. */
    Prepared.@Nullable Bound bind(Backend backend) {
        if (fits && (bound == null || !bound.binding().relock())) {
            try {
                bound = Prepared.Bound.of(parsed.statement(), backend, new Binding(backend, backend.tables, types));
                fits = bound.binding().isGeneric();
            } catch (SqlException e) {
                if (!FAULTS_OF_TEXT.contains(e.sqlState().substring(0, 2))) {
                    throw e;
                }
                fits = false;
            }
        }
        bound = fits ? bound : null;
        return bound;
    }
}
