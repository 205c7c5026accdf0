package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.database.internal.catalog.Schema;
import dev.miniwal.database.internal.catalog.SearchPath;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who and where a session is, and its advisory locks. */
public final class SessionFunctions {
    private SessionFunctions() {}

    public static void define(Library library) {
        for (String name : List.of("current_user", "session_user", "current_role", "user")) {
            library.define(name + "() name", STABLE, a -> a.context().user());
        }
        for (String name : List.of("current_database", "current_catalog")) {
            library.define(name + "() name", STABLE, a -> a.context().databaseName());
        }
        library.define(
                "current_schema() name",
                STABLE,
                a -> a.context().searchPath().schemas().stream()
                        .findFirst()
                        .map(Schema::name)
                        .orElse(null));
        library.define("current_schemas(bool) name[]", STABLE, SessionFunctions::schemas);
        library.define("pg_backend_pid() int4", STABLE, a -> (long) a.context().sessionNumber());
        library.define("txid_current() int8", STABLE, a -> a.context().storage().id());
        for (String keys : List.of("(int8) ", "(int4, int4) ")) {
            advisory(library, keys, LockMode.EXCLUSIVE);
            advisory(library, "_shared" + keys, LockMode.SHARE);
        }
        library.define("pg_advisory_unlock_all() void", VOLATILE, a -> {
            a.context().storage().unlockAllForSession();
            return "";
        });
    }

    private static Object schemas(Arguments a) {
        SearchPath path = a.context().searchPath();
        List<Schema> listed = path.schemas();
        Stream<Schema> implicit = a.truth(0)
                ? Stream.of(path.schema("pg_temp"), Schema.PG_CATALOG)
                        .filter(schema -> schema != null && !listed.contains(schema))
                : Stream.empty();
        return Stream.concat(implicit, listed.stream())
                .map(Schema::name)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static void advisory(Library library, String rest, LockMode mode) {
        library.define(
                "pg_advisory_lock" + rest + "void",
                VOLATILE,
                a -> a.context().storage().lockForSession(lockName(a), mode, true) ? "" : null);
        library.define(
                "pg_advisory_xact_lock" + rest + "void",
                VOLATILE,
                a -> a.context().storage().lock(lockName(a), mode, true) ? "" : null);
        library.define(
                "pg_try_advisory_lock" + rest + "bool",
                VOLATILE,
                a -> a.context().storage().lockForSession(lockName(a), mode, false));
        library.define(
                "pg_try_advisory_xact_lock" + rest + "bool",
                VOLATILE,
                a -> a.context().storage().lock(lockName(a), mode, false));
        library.define("pg_advisory_unlock" + rest + "bool", VOLATILE, a -> {
            boolean held = a.context().storage().unlockForSession(lockName(a), mode);
            if (!held) {
                a.context().notice(new Notice("WARNING", "01000", "you don't own that advisory lock"));
            }
            return held;
        });
    }

    /** No table's name has a NUL in it. */
    private static String lockName(Arguments a) {
        return "\0advisory " + a.integer(0) + (a.size() > 1 ? " " + a.integer(1) : "");
    }
}
