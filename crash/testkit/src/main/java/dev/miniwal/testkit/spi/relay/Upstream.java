package dev.miniwal.testkit.spi.relay;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A client's session with one server. The client's thread writes to it, and a thread of its own reads. */
final class Upstream {
    private final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    /** How many rounds of replies are to messages that the client did not send just now. */
    private final AtomicInteger unwanted = new AtomicInteger();

    private Set<Message> known = Set.of();
    private volatile boolean dropped;

    Upstream(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    void send(Message message) throws IOException {
        message.writeTo(out);
    }

    void flush() throws IOException {
        out.flush();
    }

    /** Sends one round, whose replies the client will not see. */
    void sendQuietly(Message message) throws IOException {
        unwanted.incrementAndGet();
        send(message);
        if (message.type == 'P') {
            send(new Message('S', new byte[0]));
        }
    }

    /** Tells the session what the client told others since it was last here. */
    void catchUp(SessionState state) throws IOException {
        for (Message message : state.messages()) {
            if (!known.contains(message)) {
                sendQuietly(message);
            }
        }
    }

    void leave(SessionState state) {
        known = Set.copyOf(state.messages());
    }

    /** The next reply that is for the client. */
    Message receive() throws IOException {
        Message reply = Message.read(in);
        while (unwanted.get() > 0) {
            if (reply.type == 'Z') {
                unwanted.decrementAndGet();
            }
            reply = Message.read(in);
        }
        if (dropped) {
            // A read can outlast the socket's closing, and bring the farewell of a server that has stopped since.
            throw new SocketException("the session was dropped");
        }
        return reply;
    }

    boolean hasMore() throws IOException {
        return in.available() > 0;
    }

    /** Ends the session on purpose, which the client need not hear of. */
    void drop() {
        dropped = true;
        Switchboard.closeQuietly(socket);
    }

    boolean wasDropped() {
        return dropped;
    }
}
