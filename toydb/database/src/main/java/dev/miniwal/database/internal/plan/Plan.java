package dev.miniwal.database.internal.plan;

import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.bind.Binding;
import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.expression.Scalar;
import dev.miniwal.database.internal.expression.Scalar.Field;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.internal.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement that has been checked against the catalog, and can be run many times. */
public interface Plan {
    /** Empty if it returns no rows. */
    default List<ResultColumn> columns() {
        return List.of();
    }

    Outcome start(Execution run);

    /** What {@code EXPLAIN} shows. */
    default List<String> explain(ZoneId zone) {
        throw unsupported("EXPLAIN of this statement");
    }

    /** A column of a result, and the column of a table or a view that it shows unchanged, if it does. */
    record ResultColumn(String name, Type type, Binding.@Nullable Origin origin) {
        public static List<ResultColumn> of(List<String> names, List<Scalar> values, Binding binding) {
            return IntStream.range(0, names.size())
                    .mapToObj(i -> new ResultColumn(
                            names.get(i),
                            values.get(i).type(),
                            values.get(i) instanceof Field field ? binding.originOf(field.slot()) : null))
                    .toList();
        }
    }

    /**
     * What a started statement gives.
     *
     * @param command the command tag without its count
     * @param count the number of rows changed, or one of the two constants
     */
    record Outcome(String command, long count, Rows rows) {
        public static final long UNCOUNTED = -1;
        public static final long AS_READ = -2;

        public static Outcome done(String command) {
            return new Outcome(command, UNCOUNTED, Rows.NONE);
        }
    }
}
