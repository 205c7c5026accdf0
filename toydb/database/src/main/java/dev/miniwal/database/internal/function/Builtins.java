package dev.miniwal.database.internal.function;

import static dev.miniwal.database.sql.SqlType.BIGINT;
import static dev.miniwal.database.sql.SqlType.BOOLEAN;
import static dev.miniwal.database.sql.SqlType.BYTEA;
import static dev.miniwal.database.sql.SqlType.CHAR;
import static dev.miniwal.database.sql.SqlType.DOUBLE;
import static dev.miniwal.database.sql.SqlType.INTEGER;
import static dev.miniwal.database.sql.SqlType.NUMERIC;
import static dev.miniwal.database.sql.SqlType.PG_LSN;
import static dev.miniwal.database.sql.SqlType.SMALLINT;
import static dev.miniwal.database.sql.SqlType.TEXT;
import static dev.miniwal.database.sql.SqlType.TIMESTAMP;
import static dev.miniwal.database.sql.SqlType.TIMESTAMPTZ;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.sql.SqlType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Everything that SQL can call by name. */
public final class Builtins {
    /** A {@code varchar} is compared as {@code text}. */
    static final List<SqlType> ORDERED_TYPES = List.of(
            INTEGER,
            BIGINT,
            TEXT,
            SMALLINT,
            NUMERIC,
            DOUBLE,
            BOOLEAN,
            CHAR,
            BYTEA,
            SqlType.UUID,
            TIMESTAMP,
            TIMESTAMPTZ,
            PG_LSN);

    public static final Library FUNCTIONS = new Library();

    /** A view is a routine that takes nothing and returns rows. */
    public static final Library VIEWS = new Library();

    static {
        Operators.define(FUNCTIONS);
        Strings.define(FUNCTIONS);
        Aggregates.define(FUNCTIONS);
        Utilities.define(FUNCTIONS, VIEWS);
        WalFunctions.define(FUNCTIONS, VIEWS);
        WalInspection.define(FUNCTIONS);
        SegmentFunctions.define(FUNCTIONS, VIEWS);
        ArchiveFunctions.define(FUNCTIONS, VIEWS);
    }

    private Builtins() {}

    /** Tells a function or operator that miniwal lacks from a misspelt one. */
    static boolean isOnlyInPostgres(String name) {
        try (InputStream list = requireNonNull(Builtins.class.getResourceAsStream("postgresql-routines.txt"))) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .anyMatch(line -> List.of(line.split(" ", -1)).contains(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
