package dev.miniwal.database.sql;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One session: its settings, and at most one transaction. One thread may use it at a time, except for {@link #cancel}.
 *
 * <p>Outside a transaction block each statement commits by itself. Any failure is an {@link SqlException}; it undoes
 * the whole transaction, or all since its last savepoint. Inside a block every later statement is then refused, until
 * the block ends or goes back to a savepoint.
 *
 * <p>Parameters are written {@code $1}, {@code $2} and so on. A value is null, the Java class of its {@link SqlType},
 * anything that casts to that, or a {@code String} in PostgreSQL's text form of the type.
 */
public interface Connection extends AutoCloseable {
    /**
     * Runs one statement, or several with semicolons between them, which are one transaction unless they say otherwise.
     *
     * @return the number of rows that the last statement changed or returned
     */
    long execute(String sql, @Nullable Object... parameters);

    /** Runs one statement and returns all its rows. To stream them, use {@link PreparedStatement#open}. */
    List<Row> query(String sql, @Nullable Object... parameters);

    /**
     * Parses and checks one statement, or none, to be run many times.
     *
     * @param parameterTypes the types of the first parameters; others, and {@link SqlType#UNKNOWN} ones, are inferred
     */
    PreparedStatement prepare(String sql, SqlType... parameterTypes);

    /**
     * Parses any number of statements that have no parameters. Names are looked up when a statement is first used, so
     * one may need a table that an earlier one creates. Error positions count from the start of the script.
     */
    List<PreparedStatement> prepareScript(String script);

    /** Opens a transaction block, as {@code BEGIN} does. */
    Transaction begin();

    /** Where the connection stands between statements. */
    Status status();

    /**
     * Makes the statements up to {@link #endImplicit} share one transaction, unless they open or end a block
     * themselves. PostgreSQL treats a multi-statement query, and a pipeline up to its Sync, in this way. Calling it
     * again before the end changes nothing.
     */
    void beginImplicit();

    /** Commits the implicit transaction, if one is open. An explicit block stays as it is. */
    void endImplicit();

    /** Fails the current transaction as an error in a statement would, for an error that the caller found. */
    void fail();

    /** Makes the running statement fail with SQLSTATE 57014, and does nothing if none runs. Any thread may call it. */
    void cancel();

    /** Sends notices and warnings to a listener, on the thread that runs the statement. By default they are dropped. */
    void onNotice(Consumer<Notice> listener);

    /** Changes a setting for this session and makes that the value which {@code RESET} returns to. */
    void set(String name, String value);

    /**
     * The settings that PostgreSQL reports to its clients unasked, such as {@code TimeZone} and {@code server_version}.
     * The map is immutable, and the same instance is returned until a value changes.
     */
    Map<String, String> reportedSettings();

    /** The names of the tables that this connection sees, in order. One that is not on its search path has its schema's before it. */
    List<String> tables();

    /** Rolls back an unfinished transaction and frees its locks. */
    @Override
    void close();

    /** PostgreSQL's three transaction states. */
    enum Status {
        /** Outside a transaction block. */
        IDLE,
        /** Inside a block. */
        IN_TRANSACTION,
        /** Inside a block that has failed, and can only be ended. */
        FAILED
    }

    /** A transaction block for try-with-resources: closing it rolls back whatever was not committed. */
    interface Transaction extends AutoCloseable {
        /**
         * Commits the block.
         *
         * @throws SqlException 25P02 if it had failed and was rolled back, 08007 if the disk failed and the outcome is
         *     unknown
         */
        void commit();

        @Override
        void close();
    }
}
