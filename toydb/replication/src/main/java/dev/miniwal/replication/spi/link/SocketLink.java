package dev.miniwal.replication.spi.link;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A link over TCP. */
public final class SocketLink implements Link {
    /** A message of log has at most 128 kB. */
    private static final int MAX_MESSAGE_BYTES = 1 << 20;

    private static final int STALL_MILLIS = 60_000;

    private final Socket socket;
    private final DataInputStream input;
    private final DataOutputStream output;

    private volatile boolean sending;
    private volatile long sendBeganNanos;

    public SocketLink(Socket socket) throws IOException {
        this.socket = socket;
        this.input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        this.output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 32 << 10));
    }

    /** Type 0 is the start-up packet, which has none. */
    @Override
    public synchronized void send(WireMessage message) throws IOException {
        ByteBuffer body = message.body();
        sendBeganNanos = System.nanoTime();
        sending = true;
        if (message.type() != 0) {
            output.writeByte(message.type());
        }
        output.writeInt(Integer.BYTES + body.remaining());
        output.write(body.array(), body.arrayOffset() + body.position(), body.remaining());
        output.flush();
        sending = false;
    }

    /** Whether a send has been blocked for so long, since the other side does not read. */
    public boolean isStalledFor(Duration limit) {
        return sending && System.nanoTime() - sendBeganNanos > limit.toNanos();
    }

    @Override
    public @Nullable WireMessage receive(long timeoutNanos) throws IOException {
        if (timeoutNanos == 0 && input.available() == 0) {
            return null;
        }
        int type;
        try {
            socket.setSoTimeout((int) Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + 1));
            type = input.read();
        } catch (SocketTimeoutException silence) {
            return null;
        }
        if (type < 0) {
            throw new EOFException("the connection was closed");
        }
        socket.setSoTimeout(STALL_MILLIS);
        long length = Integer.toUnsignedLong(input.readInt()) - Integer.BYTES;
        if (length < 0 || length > MAX_MESSAGE_BYTES) {
            throw new ProtocolException("a message of replication cannot have a length of " + (length + Integer.BYTES));
        }
        byte[] body = new byte[(int) length];
        input.readFully(body);
        return new WireMessage((char) type, ByteBuffer.wrap(body));
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException closedAlready) {
            // Nothing is left to do with it.
        }
    }
}
