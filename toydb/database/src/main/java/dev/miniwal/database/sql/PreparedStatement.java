package dev.miniwal.database.sql;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is parsed once and run many times, on its connection's thread. It follows changes to the tables that
 * it names, and holds nothing that needs closing.
 */
public interface PreparedStatement {
    /** The statement's own text. */
    String sql();

    /** Which of the methods below runs it, and whether it has rows. */
    Kind kind();

    /** The declared or inferred type of each parameter, never {@link SqlType#UNKNOWN}. */
    List<SqlType> parameterTypes();

    /** The columns of the result, or those that a {@code COPY} carries. */
    List<Column> columns();

    /** Runs to the end, and returns the number of rows changed or returned. */
    long execute(@Nullable Object... parameters);

    /** Runs to the end, and returns all rows. */
    List<Row> query(@Nullable Object... parameters);

    /** Starts the statement. A {@code SELECT} then does its work as rows are asked for; all else is done on return. */
    Result open(@Nullable Object... parameters);

    /**
     * Runs {@code COPY ... FROM STDIN} on UTF-8 data in text format, which it reads to the end and does not close. An
     * {@code IOException} fails the statement with SQLSTATE 57014.
     *
     * @return the number of rows
     */
    long copyIn(InputStream data);

    /**
     * Runs {@code COPY ... TO STDOUT}, with one call of {@link OutputStream#write(byte[])} for each row.
     *
     * @return the number of rows
     */
    long copyOut(OutputStream data);

    /** What a client must be ready for. */
    enum Kind {
        /** The text held no statement. Running it does nothing. */
        EMPTY,
        /** It returns no rows. */
        COMMAND,
        /** It returns rows, perhaps none. */
        QUERY,
        /** It is run by {@link #copyIn}. */
        COPY_IN,
        /** It is run by {@link #copyOut}. */
        COPY_OUT
    }
}
