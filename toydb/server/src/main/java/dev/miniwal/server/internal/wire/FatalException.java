package dev.miniwal.server.internal.wire;

import dev.miniwal.database.sql.SqlException;
import java.io.IOException;

/** The connection must end, for a reason that the client is told first. */
public final class FatalException extends IOException {
    private static final long serialVersionUID = 1;

    private final SqlException reason;

    public FatalException(SqlException reason) {
        super(reason.getMessage());
        this.reason = reason;
    }

    public SqlException reason() {
        return reason;
    }
}
