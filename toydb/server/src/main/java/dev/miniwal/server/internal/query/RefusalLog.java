package dev.miniwal.server.internal.query;

import dev.miniwal.database.sql.SqlException;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.server.internal.wire.Condition;
import org.slf4j.Logger;

/**
 * Logs each statement that is refused with 0A000. HikariCP takes that code for a broken connection, so the rollback that
 * follows fails too, and the user may be shown only "Connection is closed".
 */
final class RefusalLog {
    private static final Logger LOG = Loggers.of(RefusalLog.class);
    private static final int LONGEST = 4000;

    private String statement = "";

    /** Notes the statement that the next error would be about. */
    void about(String sql) {
        statement = sql.length() > LONGEST ? sql.substring(0, LONGEST) + "..." : sql;
    }

    void note(SqlException error) {
        if (Condition.FEATURE_NOT_SUPPORTED.describes(error)) {
            String line = ("miniwal refused a statement (0A000): " + error.getMessage() + ": " + statement)
                    .replaceAll("[\\p{Cc} ]+", " ");
            if (Loggers.hasProvider()) {
                LOG.warn(line);
            } else {
                System.getLogger(RefusalLog.class.getName()).log(System.Logger.Level.WARNING, line);
            }
        }
    }
}
