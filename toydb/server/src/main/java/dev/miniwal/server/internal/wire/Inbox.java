package dev.miniwal.server.internal.wire;

import static dev.miniwal.server.internal.wire.Condition.PROGRAM_LIMIT_EXCEEDED;
import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Cuts a client's bytes into messages.
 *
 * <pre>
 * | type: 1 byte, which the start-up packet lacks | length: 4 bytes, big-endian, itself included | body |
 * </pre>
 *
 * The buffer grows only as bytes arrive, so a length costs nothing until the client has sent that much.
 */
public final class Inbox {
    private static final int USUAL_BYTES = 16 << 10;
    private static final int MAX_LOGIN_BYTES = 10_000;

    public record Message(Request type, Body body) {}

    private final InputStream client;
    private Supplier<Charset> encoding = () -> UTF_8;
    private final LongSupplier maxMessageBytes;
    private ByteBuffer buffer = ByteBuffer.allocate(USUAL_BYTES).limit(0);

    public Inbox(InputStream client, LongSupplier maxMessageBytes) {
        this.client = client;
        this.maxMessageBytes = maxMessageBytes;
    }

    public void decodeAs(Supplier<Charset> clientEncoding) {
        encoding = clientEncoding;
    }

    public Body startupPacket() throws IOException {
        return body(MAX_LOGIN_BYTES, "the limit before login");
    }

    public Message nextOfLogin() throws IOException {
        return new Message(type(), startupPacket());
    }

    public Message next() throws IOException {
        return new Message(type(), body(maxMessageBytes.getAsLong(), "max_message_size"));
    }

    private Request type() throws IOException {
        if (buffer.capacity() > USUAL_BYTES && !buffer.hasRemaining()) {
            buffer = ByteBuffer.allocate(USUAL_BYTES).limit(0);
        }
        await(Byte.BYTES);
        return Request.of(buffer.get());
    }

    private Body body(long limit, String limitName) throws IOException {
        await(Integer.BYTES);
        long length = Integer.toUnsignedLong(buffer.getInt());
        if (length < Integer.BYTES) {
            throw PROTOCOL_VIOLATION.fatal("a message cannot have a length of " + length);
        } else if (length > limit) {
            throw PROGRAM_LIMIT_EXCEEDED.fatal(
                    "a message of " + length + " bytes is longer than " + limitName + ", " + limit + " bytes");
        }
        int bodyBytes = (int) length - Integer.BYTES;
        await(bodyBytes);
        Body body = new Body(buffer.slice(buffer.position(), bodyBytes), encoding.get());
        buffer.position(buffer.position() + bodyBytes);
        return body;
    }

    private void await(int bytes) throws IOException {
        while (buffer.remaining() < bytes) {
            if (buffer.position() > 0) {
                buffer.compact().flip();
            } else if (buffer.limit() == buffer.capacity()) {
                int capacity = Math.min(bytes, 2 * buffer.capacity());
                buffer = ByteBuffer.allocate(capacity).put(buffer).flip();
            }
            int room = Math.min(USUAL_BYTES, buffer.capacity() - buffer.limit());
            int read = client.read(buffer.array(), buffer.limit(), room);
            if (read < 0) {
                throw new EOFException("the client has gone");
            }
            buffer.limit(buffer.limit() + read);
        }
    }
}
