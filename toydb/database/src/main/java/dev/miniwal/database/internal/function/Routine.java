package dev.miniwal.database.internal.function;

import dev.miniwal.database.sql.Column;
import dev.miniwal.database.sql.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function or operator.
 *
 * @param results one column, unless it returns rows
 * @param strict whether a NULL argument gives NULL, or no rows, without a call
 */
public record Routine(String name, List<Input> inputs, List<Column> results, Kind kind, boolean strict, Body body) {
    public enum Kind {
        /** The arguments alone decide the value. */
        IMMUTABLE,
        /** The value stays the same throughout a statement. */
        STABLE,
        VOLATILE,
        /** The body returns {@link Rows}. */
        ROWS,
        /** The body returns a new {@link Accumulator}. */
        AGGREGATE
    }

    public record Input(String name, SqlType type, @Nullable Object defaultValue) {}

    public interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    /** Folds the rows of one group. Rows whose first argument is NULL never reach it. */
    public interface Accumulator {
        /** Returns how many more bytes it now holds, where that grows with the number of rows. */
        int add(Object[] arguments);

        @Nullable
        Object result();
    }

    public SqlType resultType() {
        return results.get(0).type();
    }

    public @Nullable Object call(Object[] values, Context context) {
        for (int i = 0; strict && i < values.length; i++) {
            if (values[i] == null) {
                return null;
            }
        }
        return body.apply(new Arguments(values, context));
    }
}
