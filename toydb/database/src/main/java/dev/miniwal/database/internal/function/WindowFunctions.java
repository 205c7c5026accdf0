package dev.miniwal.database.internal.function;

import dev.miniwal.database.internal.function.Routine.WindowRow;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that exist only with {@code OVER}. */
public final class WindowFunctions {
    private WindowFunctions() {}

    public static void define(Library library) {
        define(library, "row_number() int8", row -> row.index() + 1L);
        define(library, "rank() int8", row -> (long) row.rank());
        define(library, "dense_rank() int8", row -> (long) row.denseRank());
        define(library, "first_value(anyelement) anyelement", row -> row.argument(0, 0));
        define(library, "last_value(anyelement) anyelement", row -> row.argument(0, row.frameSize() - 1));
        for (String inputs :
                List.of("(anyelement, offset int4 = 1) anyelement", "(anyelement, int4, anyelement) anyelement")) {
            define(library, "lag" + inputs, row -> neighbour(row, -1));
            define(library, "lead" + inputs, row -> neighbour(row, 1));
        }
    }

    private static void define(Library library, String signature, Function<WindowRow, @Nullable Object> body) {
        library.define(signature, Routine.Kind.WINDOW, a -> body.apply((WindowRow) a.get(0)));
    }

    private static @Nullable Object neighbour(WindowRow row, int direction) {
        if (!(row.argument(1, row.index()) instanceof Long offset)) {
            return null;
        }
        long other = row.index() + direction * offset;
        return other >= 0 && other < row.partitionSize() ? row.argument(0, (int) other) : row.argument(2, row.index());
    }
}
