package dev.miniwal.database.internal.session;

import static dev.miniwal.database.internal.SqlState.IN_FAILED_SQL_TRANSACTION;
import static dev.miniwal.database.internal.SqlState.NO_ACTIVE_SQL_TRANSACTION;

import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;

/** The handle on a transaction block that {@link Connection#begin} opened. */
final class OpenTransaction implements Connection.Transaction {
    private final Connection connection;
    private boolean ended;

    OpenTransaction(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void commit() {
        if (ended || connection.status() == Connection.Status.IDLE) {
            throw NO_ACTIVE_SQL_TRANSACTION.error("the transaction has already ended");
        }
        ended = true;
        if (!connection.prepare("commit").open().tag().equals("COMMIT")) {
            throw IN_FAILED_SQL_TRANSACTION.error("the transaction had failed, and was rolled back");
        }
    }

    @Override
    public void close() {
        boolean open = !ended && connection.status() != Connection.Status.IDLE;
        ended = true;
        try {
            if (open) {
                connection.execute("rollback");
            }
        } catch (SqlException e) {
            // What a dead connection has not committed is rolled back all the same.
            if (!e.isFatal()) {
                throw e;
            }
        }
    }
}
