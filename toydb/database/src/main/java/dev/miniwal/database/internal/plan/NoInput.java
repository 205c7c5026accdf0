package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.internal.expression.Binder;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Call;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.expression.Scope;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlType;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT without FROM reads: one row, or the rows of the one function in its list that returns rows, as in
 * {@code SELECT generate_series(1, 3)}.
 */
final class NoInput implements Input {
    private @Nullable Call generator;

    /** Makes the function the source of rows, and returns what stands for its value. Several columns are one text. */
    Scalar generateFrom(Call call, int position) {
        if (generator != null) {
            throw Binder.rowsOutOfPlace(call, position);
        }
        generator = call;
        return new Field(call.routine().results().size() == 1 ? call.type() : Type.of(SqlType.TEXT), 0);
    }

    boolean generates() {
        return generator != null;
    }

    @Override
    public Scope scope() {
        return Scope.EMPTY;
    }

    @Override
    public int width() {
        return 1;
    }

    @Override
    public Function<Execution, Rows> reader(Scalar condition) {
        if (generator == null) {
            return run -> Rows.single();
        }
        List<Column> columns = generator.routine().results();
        Function<Execution, Rows> reader = new FunctionInput(Scope.EMPTY, generator).reader(condition);
        return columns.size() == 1
                ? reader
                : run -> reader.apply(run).map(row ->
                        new Object[] {asRecord(row, columns, run.context().zone())});
    }

    private static String asRecord(Object[] row, List<Column> columns, ZoneId zone) {
        StringJoiner fields = new StringJoiner(",", "(", ")");
        for (int i = 0; i < row.length; i++) {
            String text =
                    row[i] == null ? "" : TextForm.format(row[i], columns.get(i).type(), zone);
            boolean plain = row[i] == null || text.matches("[^\\s\"\\\\(),]+");
            fields.add(plain ? text : quote(text.replaceAll("[\"\\\\]", "$0$0")));
        }
        return fields.toString();
    }
}
