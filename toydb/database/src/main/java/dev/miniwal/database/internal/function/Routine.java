package dev.miniwal.database.internal.function;

import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function or operator.
 *
 * @param variadic whether the last input takes any number of arguments
 * @param results one column, unless it returns rows
 * @param strict whether a NULL argument gives NULL, or no rows, without a call
 */
public record Routine(
        String name,
        List<Input> inputs,
        boolean variadic,
        List<Type.Member> results,
        Kind kind,
        boolean strict,
        Body body) {
    public enum Kind {
        /** The arguments alone decide the value. */
        IMMUTABLE,
        /** The value stays the same throughout a statement. */
        STABLE,
        VOLATILE,
        /** The body returns {@link Rows}. */
        ROWS,
        /** The body returns a new {@link Accumulator}. */
        AGGREGATE,
        /** The body's one argument is a {@link WindowRow}. */
        WINDOW
    }

    /** A row's place in its partition. Rows are numbered from 0, and ranks from 1. */
    public interface WindowRow {
        int index();

        int rank();

        int denseRank();

        int partitionSize();

        /** The frame is so many rows from the start of the partition. */
        int frameSize();

        /** One of the call's arguments, as it is for some row. One that was not given is NULL. */
        @Nullable
        Object argument(int argument, int ofRow);
    }

    public record Input(String name, Type type, @Nullable Object defaultValue) {}

    public interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    /** Folds the rows of one group. If the routine is strict, rows whose first argument is NULL never reach it. */
    public interface Accumulator {
        /** Returns how many more bytes it now holds, where that grows with the number of rows. */
        long add(Object[] arguments);

        @Nullable
        Object result();
    }

    public Accumulator start(List<Type> types, Context context) {
        return (Accumulator) requireNonNull(body.apply(new Arguments(new Object[0], types, context)));
    }

    public @Nullable Object call(Object[] values, List<Type> types, Context context) {
        for (int i = 0; strict && i < values.length; i++) {
            if (values[i] == null) {
                return null;
            }
        }
        return body.apply(new Arguments(values, types, context));
    }
}
