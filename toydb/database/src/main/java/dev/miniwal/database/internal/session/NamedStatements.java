package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.DUPLICATE_PREPARED_STATEMENT;
import static dev.miniwal.database.internal.SqlState.INVALID_SQL_STATEMENT_NAME;
import static dev.miniwal.database.internal.SqlState.quote;

import dev.miniwal.database.sql.SqlException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The statements of {@code PREPARE}. A server keeps its own beside them, and hears when they are to go. */
final class NamedStatements {
    private final Map<String, Prepared> statements = new HashMap<>();
    private Predicate<@Nullable String> others = name -> false;

    void onDeallocate(Predicate<@Nullable String> listener) {
        others = listener;
    }

    void add(String name, Prepared statement) {
        if (statements.putIfAbsent(name, statement) != null) {
            throw DUPLICATE_PREPARED_STATEMENT.error("prepared statement " + quote(name) + " already exists");
        }
    }

    @Nullable
    Prepared find(String name) {
        return statements.get(name);
    }

    Prepared get(String name) {
        Prepared statement = statements.get(name);
        if (statement == null) {
            throw missing(name);
        }
        return statement;
    }

    /** Null means all. */
    void remove(@Nullable String name) {
        boolean found = statements.keySet().removeIf(known -> name == null || known.equals(name));
        if (!others.test(name) && !found && name != null) {
            throw missing(name);
        }
    }

    private static SqlException missing(String name) {
        return INVALID_SQL_STATEMENT_NAME.error("prepared statement " + quote(name) + " does not exist");
    }
}
