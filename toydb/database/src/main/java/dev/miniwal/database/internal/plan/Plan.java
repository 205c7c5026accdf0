package dev.miniwal.database.internal.plan;

import dev.miniwal.database.internal.expression.Execution;
import dev.miniwal.database.internal.function.Rows;
import dev.miniwal.database.sql.Column;
import java.util.List;

/** A statement that has been checked against the catalog, and can be run many times. */
public interface Plan {
    /** Empty if it returns no rows. */
    default List<Column> columns() {
        return List.of();
    }

    Outcome start(Execution run);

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
            return new Outcome(command, UNCOUNTED, () -> null);
        }
    }
}
