package dev.miniwal.testkit.spi.relay;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection. Its messages come in rounds, each ended by the server's ReadyForQuery, and between two
 * rounds it can move to another server.
 */
final class Line {
    private static final int CANCEL = 80877102;
    private static final Set<Integer> ASKS_FOR_ENCRYPTION = Set.of(80877103, 80877104);

    private final Switchboard board;
    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;
    private final SessionState state = new SessionState();
    private final Map<Switchboard.Target, Upstream> sessions = new ConcurrentHashMap<>();

    // Guarded by the switchboard.
    private Switchboard.@Nullable Target target;
    private int unanswered;
    private boolean unsynced;
    private boolean inTransaction;
    private boolean working;
    private @Nullable Message aside;

    Line(Switchboard board, Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        this.board = board;
        this.socket = socket;
        this.in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        this.out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    void serve() {
        try {
            Message login = Message.read(Message.UNTYPED, in);
            while (ASKS_FOR_ENCRYPTION.contains(login.code())) {
                out.writeByte('N');
                out.flush();
                login = Message.read(Message.UNTYPED, in);
            }
            relay(login);
        } catch (IOException | RuntimeException broken) {
            // The client learns it from its closed socket, as it would from a server.
        } finally {
            hangUp();
        }
    }

    private void relay(Message login) throws IOException {
        Switchboard.Target server = route(login);
        Upstream session = open(server);
        session.send(login);
        session.flush();
        if (login.code() == CANCEL) {
            return;
        }
        for (Message message = Message.read(in); message.type != 'X'; message = Message.read(in)) {
            Message first = takeAside();
            Switchboard.Target next = route(message);
            if (!next.equals(server) || session.wasDropped()) {
                session.leave(state);
                server = next;
                session = resume(server, login);
            }
            if (first != null) {
                session.sendQuietly(first);
            }
            Optional<String> sql = state.note(message);
            if (sql.isPresent()) {
                synchronized (board) {
                    working = true;
                }
                server.statements.accept(sql.get());
            }
            session.send(message);
            if (in.available() == 0) {
                session.flush();
            }
        }
        session.flush();
    }

    void tellSession(String sql) {
        aside = Message.query(sql);
    }

    /** Only between two rounds, or its answer would be mixed with the client's. */
    private @Nullable Message takeAside() {
        synchronized (board) {
            Message due = isAtRest() ? aside : null;
            if (due != null) {
                aside = null;
            }
            return due;
        }
    }

    private Switchboard.Target route(Message message) throws IOException {
        synchronized (board) {
            Switchboard.Target chosen = target;
            if (chosen == null || !isBusy()) {
                chosen = board.route(inTransaction ? target : null);
                target = chosen;
                working = false;
            }
            switch (message.type) {
                case Message.UNTYPED, 'Q', 'S', 'F' -> {
                    unanswered++;
                    unsynced = false;
                }
                case 'd', 'c', 'f' -> {} // COPY goes on within its query's round.
                default -> unsynced = true;
            }
            return chosen;
        }
    }

    private Upstream resume(Switchboard.Target server, Message login) throws IOException {
        Upstream session = sessions.get(server);
        if (session == null) {
            session = open(server);
            session.sendQuietly(login);
        }
        session.catchUp(state);
        return session;
    }

    private Upstream open(Switchboard.Target server) throws IOException {
        Upstream session = new Upstream(server.port.getAsInt());
        sessions.put(server, session);
        Switchboard.start(() -> answer(server, session));
        return session;
    }

    private void answer(Switchboard.Target server, Upstream session) {
        try {
            while (true) {
                Message reply = session.receive();
                synchronized (board) {
                    board.awaitDelivery(server, working && server.equals(target));
                    if (reply.type == 'Z') {
                        unanswered = Math.max(0, unanswered - 1);
                        inTransaction = !reply.text(0).equals("I");
                        board.notifyAll();
                    }
                }
                synchronized (out) {
                    reply.writeTo(out);
                    if (reply.type == 'Z' || !session.hasMore()) {
                        out.flush();
                    }
                }
            }
        } catch (IOException ended) {
            if (!session.wasDropped() && !outlives(server)) {
                hangUp();
            }
        }
    }

    /** Whether the client need not hear that its session has ended. Its next message then opens another. */
    private boolean outlives(Switchboard.Target server) {
        synchronized (board) {
            boolean spared = board.sparesIdleClients() && isAtRest();
            if (spared) {
                drop(server);
            }
            return spared;
        }
    }

    boolean isBusy() {
        return unanswered > 0 || unsynced;
    }

    boolean isAtRest() {
        return !isBusy() && !inTransaction;
    }

    boolean isBusyWith(Switchboard.Target server) {
        return isBusy() && server.equals(target);
    }

    /** Ends the session with one server. Only a client that is waiting for its answer loses the connection. */
    void drop(Switchboard.Target server) {
        Upstream session = sessions.remove(server);
        if (session != null) {
            session.drop();
        }
        if (isBusyWith(server)) {
            hangUp();
        }
    }

    void hangUp() {
        Switchboard.closeQuietly(socket);
        sessions.values().forEach(Upstream::drop);
        board.forget(this);
    }
}
