package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.internal.table.Definition;
import dev.miniwal.database.internal.table.TypedTable;
import dev.miniwal.database.sql.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A table's rows. Each carries its stored version after its columns. */
record TableInput(TypedTable table, Scope scope) implements Input {
    static TableInput of(Source source, TypedTable table) {
        List<Column> columns = new ArrayList<>();
        for (Definition.Attribute column : table.definition().columns()) {
            columns.add(new Column(
                    column.name(), column.type().base(), column.type().modifier()));
        }
        return new TableInput(table, Input.scopeOf(source, columns));
    }

    @Override
    public int width() {
        return scope.size() + 1;
    }

    @Override
    public List<Scalar> key() {
        return table.definition().key().stream().<Scalar>map(scope::field).toList();
    }

    @Override
    public Function<Execution, Rows> reader(Scalar condition) {
        KeyRanges ranges = new KeyRanges(key(), condition);
        return run -> table.scan(run.snapshot(), ranges.evaluate(run));
    }

    /**
     * Locks each row and returns its newest version. Read committed: a row that another transaction changed meanwhile
     * is tested again, and left out if it is gone or no longer meets the condition.
     */
    Rows lockEach(Rows rows, Scalar condition, Execution run) {
        return () -> {
            for (Object[] seen = rows.next(); seen != null; seen = rows.next()) {
                Object[] newest = table.lock(run.snapshot(), seen);
                if (newest != null && (newest == seen || condition.holds(newest, run))) {
                    return newest;
                }
            }
            return null;
        };
    }
}
