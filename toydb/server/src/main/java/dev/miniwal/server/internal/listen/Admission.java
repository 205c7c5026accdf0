package dev.miniwal.server.internal.listen;

import static dev.miniwal.server.internal.wire.Condition.CANNOT_CONNECT_NOW;
import static dev.miniwal.server.internal.wire.Condition.TOO_MANY_CONNECTIONS;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.Database;
import dev.miniwal.database.spi.ServerSettings;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.replication.spi.Replication;
import dev.miniwal.server.internal.login.Scram;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Inbox;
import dev.miniwal.server.internal.wire.Replies;
import dev.miniwal.server.internal.wire.Replies.Authentication;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Who gets in: a client that knows the password, if there is one, while the database runs and has room. */
final class Admission {
    private final @Nullable Database database;
    private final @Nullable Scram password;
    private final Semaphore seats;

    /** With no database, nobody gets in and the limits are the default ones. */
    Admission(@Nullable Database database, @Nullable Scram password) {
        this.database = database;
        this.password = password;
        this.seats = new Semaphore(limit(ServerSettings.MAX_CONNECTIONS));
    }

    /** A session, and its place among {@code max_connections}. */
    record Seat(Connection connection, Semaphore seats) implements AutoCloseable {
        @Override
        public void close() {
            try {
                connection.close();
            } finally {
                seats.release();
            }
        }
    }

    <T> T limit(Setting<T> setting) {
        return database == null
                ? setting.defaultValue()
                : database.engine().settings().get(setting);
    }

    boolean isRunning() {
        return database != null && database.engine().isRunning();
    }

    Seat admit(String user, Inbox inbox, Replies replies) throws IOException {
        if (database == null || !isRunning()) {
            throw CANNOT_CONNECT_NOW.fatal(
                    database == null
                            ? "the database is starting up"
                            : "the database has stopped, and is not yet recovered");
        }
        if (password != null) {
            password.authenticate(user, inbox, replies);
        }
        replies.authentication(Authentication.OK, "");
        Connection connection = database.connectRestricted();
        if (!seats.tryAcquire()) {
            connection.close();
            throw new FatalException(full());
        }
        return new Seat(connection, seats);
    }

    Replication replication() {
        return requireNonNull(database).replication();
    }

    SqlException full() {
        return TOO_MANY_CONNECTIONS.error(
                "too many clients: max_connections is " + limit(ServerSettings.MAX_CONNECTIONS));
    }
}
