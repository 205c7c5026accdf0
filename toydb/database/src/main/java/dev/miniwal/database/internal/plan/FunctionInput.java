package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.function.Routine;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.syntax.Statement.Source;
import dev.miniwal.database.sql.Column;
import java.util.List;
import java.util.function.Function;

/** The rows of a function or view in FROM. A function that returns one value gives one row. */
record FunctionInput(Scope scope, Call call) implements Input {
    static FunctionInput of(Source source, Call call) {
        List<Column> columns = call.routine().results();
        if (source.call() != null
                && source.alias() != null
                && columns.get(0).name().equals(call.routine().name())) {
            columns = List.of(new Column(source.alias(), call.base(), -1));
        }
        return new FunctionInput(Input.scopeOf(source, columns), call);
    }

    @Override
    public Function<Execution, Rows> reader(Scalar condition) {
        return run -> {
            Object value = call.evaluate(Scalar.NO_ROW, run);
            if (call.routine().kind() != Routine.Kind.ROWS) {
                return Rows.single(value);
            }
            return value == null ? Rows.NONE : (Rows) value;
        };
    }
}
