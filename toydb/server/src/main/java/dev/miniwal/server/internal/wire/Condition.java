package dev.miniwal.server.internal.wire;

import dev.miniwal.database.sql.SqlException;

/** The SQLSTATEs that the server raises by itself. */
public enum Condition {
    CONNECTION_FAILURE("08006"),
    TRANSACTION_RESOLUTION_UNKNOWN("08007"),
    PROTOCOL_VIOLATION("08P01"),
    FEATURE_NOT_SUPPORTED("0A000"),
    CHARACTER_NOT_IN_REPERTOIRE("22021"),

    IN_FAILED_SQL_TRANSACTION("25P02"),
    INVALID_SQL_STATEMENT_NAME("26000"),
    INVALID_AUTHORIZATION_SPECIFICATION("28000"),
    INVALID_PASSWORD("28P01"),
    INVALID_CURSOR_NAME("34000"),
    SYNTAX_ERROR("42601"),
    UNDEFINED_TABLE("42P01"),
    DUPLICATE_CURSOR("42P03"),
    DUPLICATE_PREPARED_STATEMENT("42P05"),
    OUT_OF_MEMORY("53200"),
    TOO_MANY_CONNECTIONS("53300"),
    PROGRAM_LIMIT_EXCEEDED("54000"),
    OBJECT_NOT_IN_PREREQUISITE_STATE("55000"),
    QUERY_CANCELED("57014"),
    ADMIN_SHUTDOWN("57P01"),
    CRASH_SHUTDOWN("57P02"),
    CANNOT_CONNECT_NOW("57P03"),
    INTERNAL_ERROR("XX000");

    private final String sqlState;

    Condition(String sqlState) {
        this.sqlState = sqlState;
    }

    /** An error that ends the statement and its transaction. */
    public SqlException error(String message) {
        return new SqlException(sqlState, message);
    }

    /** An error that ends the connection. */
    public FatalException fatal(String message) {
        return new FatalException(error(message));
    }

    public boolean describes(SqlException error) {
        return sqlState.equals(error.sqlState());
    }
}
