package dev.miniwal.database.internal.expression;

import static dev.miniwal.database.internal.SqlState.CARDINALITY_VIOLATION;

import dev.miniwal.database.internal.syntax.Expression.Subquery;
import dev.miniwal.database.internal.type.Footprint;
import dev.miniwal.database.internal.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The value of a subquery: whether it has rows, its one row's value, or an array of them all. One that is not
 * correlated runs once for the statement.
 *
 * @param output the value of the subquery's current row
 */
public record SubqueryScalar(Type type, Subquery.Kind kind, Subplan plan, Scalar output) implements Scalar {
    @Override
    public @Nullable Object evaluate(Object[] row, Execution run) {
        if (run.kept(this) instanceof Optional<?> known) {
            return known.orElse(null);
        }
        Object value = compute(plan.open(row, run), row, run);
        if (plan.outerSlots().isEmpty()) {
            run.keep(this, Optional.ofNullable(value));
        }
        return value;
    }

    private @Nullable Object compute(Cursor rows, Object[] row, Execution run) {
        return switch (kind) {
            case EXISTS -> rows.next();
            case VALUE -> {
                boolean found = rows.next();
                Object value = found ? output.evaluate(row, run) : null;
                if (found && rows.next()) {
                    throw CARDINALITY_VIOLATION.error("more than one row returned by a subquery used as an expression");
                }
                yield value;
            }
            case ARRAY -> {
                Execution.Account memory = run.account(this, "a subquery");
                List<@Nullable Object> values = new ArrayList<>();
                while (rows.next()) {
                    Object value = output.evaluate(row, run);
                    memory.hold(Footprint.of(value));
                    values.add(value);
                }
                yield values;
            }
        };
    }
}
