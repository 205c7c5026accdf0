package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.INVALID_COLUMN_REFERENCE;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.expression.Typing;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Expression;
import dev.miniwal.database.internal.syntax.Statement.Insert;
import dev.miniwal.database.internal.syntax.Statement.Name;
import dev.miniwal.database.internal.syntax.Statement.OnConflict;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.internal.table.Definition;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An {@code INSERT} of values or of a query's rows, with its {@code ON CONFLICT}. */
final class InsertPlan implements Plan {
    private final TableInput input;
    private final Targets targets;
    private final Function<Execution, Rows> newRows;
    private final boolean toleratesConflict;
    private final Returning returning;

    /** What {@code DO UPDATE} computes, from the row in the way followed by the excluded one. */
    private record Resolution(List<Scalar> newRow, Scalar where) {}

    private final @Nullable Resolution resolution;

    InsertPlan(Insert insert, Planner planner) {
        Typing typing = planner.typing();
        input = TableInput.of(insert.table(), planner.table(insert.table().name()));
        targets = new Targets(input.table(), typing);
        List<Integer> columns = targets.columns(insert.columns());
        newRows = insert.query() == null
                ? values(insert, columns, typing)
                : query(insert, columns, new SelectPlan(insert.query(), planner));
        toleratesConflict = insert.onConflict() != null;
        resolution = insert.onConflict() == null ? null : resolution(insert.onConflict(), typing);
        returning = new Returning(insert.returning(), input.scope(), typing);
    }

    private Function<Execution, Rows> values(Insert insert, List<Integer> columns, Typing typing) {
        Binder binder = new Binder(typing, Scope.EMPTY, "VALUES");
        List<List<Scalar>> rows = new ArrayList<>();
        for (List<Expression> row : insert.values()) {
            if (row.size() != insert.values().get(0).size()) {
                throw SYNTAX_ERROR.error(
                        "VALUES lists must all be the same length", row.get(0).position());
            }
            checkCount(insert, columns, row.size());
            List<Scalar> given = new ArrayList<>();
            row.forEach(value -> given.add(targets.value(columns.get(given.size()), value, binder)));
            rows.add(given);
        }
        // The defaults are bound once, however many rows there are.
        List<Scalar> fields = new ArrayList<>();
        rows.get(0).forEach(value -> fields.add(new Field(value.type(), fields.size())));
        List<Scalar> wholeRow = targets.wholeRow(columns, fields);
        return run -> {
            Iterator<List<Scalar>> next = rows.iterator();
            Rows given = () -> next.hasNext() ? Scalar.evaluateAll(next.next(), Scalar.NO_ROW, run) : null;
            return given.map(values -> Scalar.evaluateAll(wholeRow, values, run));
        };
    }

    private Function<Execution, Rows> query(Insert insert, List<Integer> columns, SelectPlan query) {
        Outputs outputs = query.outputs();
        checkCount(insert, columns, outputs.shown());
        List<Scalar> given = new ArrayList<>();
        for (int i = 0; i < outputs.shown(); i++) {
            Scalar output = outputs.values().get(i);
            // A literal or parameter that is still untyped takes the type of the column that it goes to.
            Scalar value = output.base() == SqlType.UNKNOWN ? output : new Field(output.type(), i);
            given.add(targets.cast(columns.get(i), value, insert.table().name().position()));
        }
        List<Scalar> row = targets.wholeRow(columns, given);
        return run -> query.start(run).rows().map(values -> Scalar.evaluateAll(row, values, run));
    }

    private static void checkCount(Insert insert, List<Integer> columns, int values) {
        if (values > columns.size() || values < insert.columns().size()) {
            throw SYNTAX_ERROR.error(
                    "INSERT has " + values + " expressions for " + columns.size() + " target columns",
                    insert.table().name().position());
        }
    }

    private @Nullable Resolution resolution(OnConflict conflict, Typing typing) {
        Definition definition = input.table().definition();
        Set<Integer> named = Set.copyOf(Targets.resolve(definition, conflict.columns()));
        if (!named.isEmpty() && !named.equals(Set.copyOf(definition.key()))) {
            throw INVALID_COLUMN_REFERENCE.error(
                    "the columns of ON CONFLICT are not the primary key of " + quote(definition.name()));
        } else if (conflict.assignments().isEmpty()) {
            return null;
        }
        Source excluded = new Source(new Name("excluded", 0), null, null, List.of());
        Scope both = input.scope().plus(TableInput.of(excluded, input.table()).scope());
        return new Resolution(
                targets.assign(conflict.assignments(), both),
                new Binder(typing, both, "WHERE").condition(conflict.where()));
    }

    @Override
    public List<Column> columns() {
        return returning.columns();
    }

    @Override
    public Outcome start(Execution run) {
        run.context().checkWritable("INSERT");
        Rows proposed = newRows.apply(run);
        Rows written = () -> {
            for (Object[] row = proposed.next(); row != null; row = proposed.next()) {
                Object[] result = write(row, run);
                if (result != null) {
                    return result;
                }
            }
            return null;
        };
        return returning.drain("INSERT 0", written, run);
    }

    /** Returns the row as written, or null if nothing was. */
    private Object @Nullable [] write(Object[] row, Execution run) {
        TypedTable table = input.table();
        if (!toleratesConflict) {
            table.insert(run.snapshot(), row);
            return row;
        } else if (resolution == null) {
            return table.tryInsert(run.snapshot(), row) ? row : null;
        }
        Object[] existing = table.insertOrLock(run.snapshot(), row);
        if (existing == null) {
            return row;
        }
        Object[] both = Arrays.copyOf(existing, 2 * row.length);
        System.arraycopy(row, 0, both, row.length, row.length);
        if (!resolution.where().holds(both, run)) {
            return null;
        }
        Object[] changed = Scalar.evaluateAll(resolution.newRow(), both, run);
        table.update(run.snapshot(), existing, changed);
        return changed;
    }
}
