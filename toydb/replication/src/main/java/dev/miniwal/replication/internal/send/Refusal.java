package dev.miniwal.replication.internal.send;

/** A command of replication that is turned down. The connection goes on. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final String SYNTAX = "42601";
    static final String NOT_SUPPORTED = "0A000";
    static final String WRONG_STATE = "55000";
    static final String NO_FILE = "58P01";

    final String sqlState;

    Refusal(String sqlState, String message) {
        super(message);
        this.sqlState = sqlState;
    }
}
