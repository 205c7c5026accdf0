package dev.miniwal.server.internal.query;

import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.PreparedStatement.Kind;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.Row;
import dev.miniwal.server.internal.wire.Formats;
import dev.miniwal.server.internal.wire.Replies;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, and how far its rows have been sent. */
final class Portal {
    private final PreparedStatement statement;
    private final Object[] parameters;
    private final Formats formats;
    private boolean started;
    private @Nullable Result result;

    Portal(PreparedStatement statement, Object[] parameters, Formats formats) {
        this.statement = statement;
        this.parameters = parameters;
        this.formats = formats;
    }

    PreparedStatement statement() {
        return statement;
    }

    Formats formats() {
        return formats;
    }

    boolean isStarted() {
        return started;
    }

    /** Starts the statement, if this is the first call. */
    Result result() {
        if (result == null) {
            result = statement.open(parameters);
        }
        return result;
    }

    /** Runs until the end or the limit. Returns the command tag, or null if there may be more rows. */
    @Nullable
    String run(long rowLimit, Replies replies, Copy copy) throws IOException {
        boolean resumed = started;
        started = true;
        if (statement.kind() == Kind.COPY_IN || statement.kind() == Kind.COPY_OUT) {
            return "COPY " + copy.run(statement);
        }
        Result rows = result();
        for (long sent = 0; sent < rowLimit; sent++) {
            Row row = rows.next();
            if (row == null) {
                // A tag counts the rows of this call alone.
                return resumed ? rows.tag().replaceFirst("\\d+$", Long.toString(sent)) : rows.tag();
            }
            replies.row(row, formats);
        }
        return null;
    }

    void close() {
        if (result != null) {
            result.close();
        }
    }
}
