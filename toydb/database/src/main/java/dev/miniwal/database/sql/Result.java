package dev.miniwal.database.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running or finished statement, whose rows are read once, on its connection's thread.
 *
 * <p>Inside a transaction, reading can pause while other statements run, until the transaction ends. Outside one, the
 * statement commits when its last row has been read, when it is closed, or when the next statement starts.
 */
public interface Result extends AutoCloseable, Iterable<Row> {
    /** Empty for a statement that returns no rows. */
    List<Column> columns();

    /**
     * Returns the next row, or null after the last.
     *
     * @throws SqlException 34000 if the result was closed, or its transaction ended, before the last row
     */
    @Nullable
    Row next();

    /** The number of rows changed, or returned so far. */
    long count();

    /** PostgreSQL's command tag, such as {@code INSERT 0 2} or {@code BEGIN}. It is final after the last row. */
    String tag();

    /** Gives up the rows not yet read. */
    @Override
    void close();
}
