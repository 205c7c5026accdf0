package dev.miniwal.server.spi;

import dev.miniwal.database.Database;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.server.internal.listen.Postmaster;
import dev.miniwal.server.internal.memory.MemorySocket;
import dev.miniwal.server.internal.wire.Replies;
import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** Serves a database to clients in this JVM, with no port and no password. Any thread may call it. */
public final class MemoryServer implements AutoCloseable {
    private @Nullable Postmaster postmaster;

    /** As {@code Server.serve}, and with the same care for which thread calls it. */
    public synchronized void serve(Database database) {
        close();
        postmaster = Postmaster.start(null, database, null);
    }

    /** The client's end of a new connection. The action runs once that is closed. */
    public synchronized Socket connect(Runnable afterClose) throws IOException {
        if (postmaster == null) {
            throw new IOException("the server is closed");
        }
        MemorySocket client = MemorySocket.open(afterClose);
        postmaster.offer(client.otherEnd());
        return client;
    }

    /** A connection on which the login fails with a message, as that is the only kind of reason that pgjdbc passes on. */
    public static Socket refusing(String message) throws IOException {
        MemorySocket client = MemorySocket.open(() -> {});
        Replies replies = new Replies(client.otherEnd().getOutputStream());
        replies.fatal(new SqlException("08001", message));
        replies.flush();
        return client;
    }

    @Override
    public synchronized void close() {
        if (postmaster != null) {
            postmaster.stop();
            postmaster = null;
        }
    }
}
