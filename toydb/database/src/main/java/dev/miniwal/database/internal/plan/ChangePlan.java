package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Statement.Assignment;
import dev.miniwal.database.internal.syntax.Statement.Item;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.sql.Column;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An {@code UPDATE} or a {@code DELETE}: it finds rows, locks each, and writes from its newest version. */
final class ChangePlan implements Plan {
    private final TableInput input;
    private final Scalar where;
    private final Function<Execution, Rows> reader;
    private final Returning returning;
    private final @Nullable List<Scalar> newRow;

    /** With no assignments it deletes. */
    ChangePlan(
            Source source,
            List<Assignment> assignments,
            @Nullable Expression condition,
            List<Item> items,
            Planner planner) {
        Typing typing = planner.typing();
        input = TableInput.of(source, planner.table(source.name()));
        where = new Binder(typing, input.scope(), "WHERE").condition(condition);
        returning = new Returning(items, input.scope(), typing);
        newRow = assignments.isEmpty() ? null : new Targets(input.table(), typing).assign(assignments, input.scope());
        reader = input.reader(where);
    }

    @Override
    public List<Column> columns() {
        return returning.columns();
    }

    @Override
    public Outcome start(Execution run) {
        String command = newRow == null ? "DELETE" : "UPDATE";
        run.context().checkWritable(command);
        Rows locked = input.lockEach(run.matching(reader.apply(run), where), where, run);
        return returning.drain(command, locked.map(row -> write(row, run)), run);
    }

    private Object[] write(Object[] row, Execution run) {
        if (newRow == null) {
            input.table().delete(run.snapshot(), row);
            return row;
        }
        Object[] changed = Scalar.evaluateAll(newRow, row, run);
        input.table().update(run.snapshot(), row, changed);
        return changed;
    }
}
