package dev.miniwal.server.internal.listen;

import static dev.miniwal.server.internal.wire.Condition.ADMIN_SHUTDOWN;
import static dev.miniwal.server.internal.wire.Condition.CONNECTION_FAILURE;
import static dev.miniwal.server.internal.wire.Condition.CRASH_SHUTDOWN;
import static dev.miniwal.server.internal.wire.Condition.INTERNAL_ERROR;
import static dev.miniwal.server.internal.wire.Condition.QUERY_CANCELED;

import dev.miniwal.database.spi.ServerSettings;
import dev.miniwal.database.spi.WireConnection;
import dev.miniwal.database.sql.Notice;
import dev.miniwal.database.sql.SqlException;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.replication.spi.link.SocketLink;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.server.internal.login.Handshake;
import dev.miniwal.server.internal.login.Opening;
import dev.miniwal.server.internal.query.Conversation;
import dev.miniwal.server.internal.wire.CancelKey;
import dev.miniwal.server.internal.wire.FatalException;
import dev.miniwal.server.internal.wire.Inbox;
import dev.miniwal.server.internal.wire.Replies;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** One client's thread, from its first byte to its last. The postmaster's thread supervises it, and can dismiss it. */
final class ServedClient implements Runnable {
    private static final Logger LOG = Loggers.of(ServedClient.class);

    /** How long a client has to take its last message. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long LOOK_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Dismissal(SqlException reason, long atNanos) {}

    private final Socket socket;
    private final CancelKey key;
    private final Admission admission;
    private final Consumer<CancelKey> cancels;
    private final WatchedInput input;
    private final Inbox inbox;
    private final Replies replies;
    private final long acceptedNanos = System.nanoTime();
    private final AtomicReference<@Nullable Dismissal> dismissal = new AtomicReference<>();
    private volatile @Nullable Conversation conversation;
    private volatile @Nullable SocketLink replication;

    /** The supervisor's own. */
    private long lookedNanos = acceptedNanos;

    ServedClient(Socket socket, CancelKey key, Admission admission, Consumer<CancelKey> cancels) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        this.socket = socket;
        this.key = key;
        this.admission = admission;
        this.cancels = cancels;
        this.input = new WatchedInput(socket);
        this.inbox = new Inbox(input, () -> admission.limit(ServerSettings.MAX_MESSAGE_SIZE));
        this.replies = new Replies(socket.getOutputStream());
    }

    @Override
    public void run() {
        try (socket) {
            Optional<SqlException> reason = serve();
            if (reason.isPresent()) {
                sayFarewell(reason.get());
            }
        } catch (IOException gone) {
            LOG.debug("connection {} is broken: {}", key.id(), gone.getMessage());
        } catch (OutOfMemoryError heapIsFull) {
            // No memory is left to explain with. The closed socket tells the client.
        }
    }

    /** Returns what the client must be told, if anything. By then its transaction is over and its place is free. */
    private Optional<SqlException> serve() {
        try {
            Opening opening = Handshake.read(inbox, replies);
            if (opening instanceof Opening.Login login) {
                converse(login);
            } else if (opening instanceof Opening.Cancel cancel) {
                cancels.accept(cancel.key());
            }
            return Optional.empty();
        } catch (FatalException e) {
            return Optional.of(e.reason());
        } catch (SqlException e) {
            return Optional.of(e);
        } catch (IOException e) {
            return Optional.ofNullable(dismissal.get()).map(Dismissal::reason);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.error("connection {} failed on a fault in miniwal", key.id(), e);
            return Optional.of(INTERNAL_ERROR.error(e.toString()));
        }
    }

    private void converse(Opening.Login login) throws IOException {
        try (Admission.Seat seat = admission.admit(login.user(), inbox, replies)) {
            WireConnection connection = (WireConnection) seat.connection();
            connection.identify(login.user(), login.database());
            login.settings().forEach(connection::set);
            replies.setting("session_authorization", login.user());
            replies.cancelKey(key);
            if (login.replication()) {
                replicate(connection);
                return;
            }
            Conversation begun = new Conversation(connection, inbox, replies, this::checkLeave);
            conversation = begun;
            begun.run();
        }
    }

    /** The client sends nothing before it hears that the server is ready, so no byte is left behind in the inbox. */
    private void replicate(WireConnection connection) throws IOException {
        Map<String, String> settings = connection.reportedSettings();
        settings.forEach(replies::setting);
        replies.flush();
        SocketLink link = new SocketLink(socket);
        replication = link;
        admission.replication().serve(link, settings.getOrDefault("application_name", ""));
    }

    boolean isReplicating() {
        return replication != null;
    }

    private void checkLeave() throws FatalException {
        Dismissal dismissed = dismissal.get();
        if (dismissed != null) {
            throw new FatalException(dismissed.reason);
        }
    }

    private void sayFarewell(SqlException reason) throws IOException {
        // From here on the supervisor ends any wait, for a client that neither reads nor hangs up.
        dismissal.compareAndSet(null, new Dismissal(reason, System.nanoTime()));
        boolean stopping = ADMIN_SHUTDOWN.describes(reason) || CRASH_SHUTDOWN.describes(reason);
        if (stopping && conversation != null && !admission.isRunning()) {
            // As when PostgreSQL crashes: a warning at most, and then a connection that just breaks.
            replies.notice(new Notice("WARNING", reason.sqlState(), String.valueOf(reason.getMessage())));
        } else {
            replies.fatal(reason);
        }
        if (!stopping) {
            LOG.info(
                    "connection {}: {}",
                    key.id(),
                    String.valueOf(reason.getMessage()).replaceAll("\\p{Cc}", "?"));
        }
        replies.flush();
        // Closing with input unread resets the connection, and a client that is still writing would miss the reason.
        socket.shutdownOutput();
        input.transferTo(OutputStream.nullOutputStream());
    }

    void cancel() {
        Conversation current = conversation;
        if (current != null) {
            current.cancel();
        }
    }

    /** Ends the connection soon. A commit that is under way is finished, and acknowledged, first. */
    void dismiss(SqlException reason) {
        if (dismissal.compareAndSet(null, new Dismissal(reason, System.nanoTime()))) {
            cancel();
            quietly(socket::shutdownInput);
        }
    }

    /** Called every few milliseconds, by one thread at a time. */
    void supervise() {
        long now = System.nanoTime();
        Dismissal dismissed = dismissal.get();
        if (dismissed != null) {
            // A statement that began just after the last cancel has not heard it.
            cancel();
            if (now - dismissed.atNanos > GRACE_NANOS) {
                quietly(socket);
            }
        } else if (conversation == null && !isReplicating()) {
            Duration timeout = admission.limit(ServerSettings.AUTHENTICATION_TIMEOUT);
            if (now - acceptedNanos > timeout.toNanos()) {
                dismiss(QUERY_CANCELED.error(
                        "the login took longer than authentication_timeout, " + timeout.toSeconds() + " s"));
            }
        } else if (!admission.isRunning()) {
            dismiss(CRASH_SHUTDOWN.error("terminating connection because the database has stopped"));
        } else if (replication != null) {
            Duration timeout = admission.limit(ReplicationSettings.WAL_SENDER_TIMEOUT);
            if (!timeout.isZero() && replication.isStalledFor(timeout)) {
                // A backup that nobody reads would keep the log for ever.
                quietly(socket);
            }
        } else if (now - lookedNanos > LOOK_INTERVAL_NANOS) {
            lookedNanos = now;
            if (input.hasEnded()) {
                dismiss(CONNECTION_FAILURE.error("the client went away during a statement"));
            }
        }
    }

    static void quietly(Closeable closing) {
        try {
            closing.close();
        } catch (IOException closedAlready) {
            LOG.debug("a socket would not close: {}", closedAlready.getMessage());
        }
    }
}
