package dev.miniwal.server.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.function.Supplier;

/**
 * Collects messages for a client, so that a round trip takes one write. A long result goes out in pieces, and blocks
 * its own thread while the client does not read.
 */
final class Outbox {
    private static final int USUAL_BYTES = 32 << 10;
    private static final int PIECE_BYTES = USUAL_BYTES / 2;

    private final OutputStream client;
    Supplier<Charset> encoding = () -> UTF_8;
    private ByteBuffer buffer = ByteBuffer.allocate(USUAL_BYTES);
    /** The end of the last whole message. What an error left unfinished beyond it is never sent. */
    private int whole;

    Outbox(OutputStream client) {
        this.client = client;
    }

    Outbox begin(char type) {
        buffer.position(whole);
        return int8(type).int32(0);
    }

    void end() {
        int lengthOffset = whole + Byte.BYTES;
        whole = buffer.position();
        buffer.putInt(lengthOffset, whole - lengthOffset);
    }

    Outbox int8(int value) {
        roomFor(Byte.BYTES).put((byte) value);
        return this;
    }

    Outbox int16(int value) {
        roomFor(Short.BYTES).putShort((short) value);
        return this;
    }

    Outbox int32(int value) {
        roomFor(Integer.BYTES).putInt(value);
        return this;
    }

    Outbox bytes(byte[] value) {
        roomFor(value.length).put(value);
        return this;
    }

    /** A zero inside the text, as in an error that quotes bad input, would end it early. */
    Outbox string(String value) {
        return bytes(value.replace('\0', '?').getBytes(encoding.get())).int8(0);
    }

    /** Sends one byte that is not a message. */
    void sendBare(char answer) throws IOException {
        client.write(answer);
    }

    void flushIfFull() throws IOException {
        if (whole >= PIECE_BYTES) {
            flush();
        }
    }

    void flush() throws IOException {
        // A channel copies each write to native memory, and keeps that memory for its thread.
        for (int sent = 0; sent < whole; sent += USUAL_BYTES) {
            client.write(buffer.array(), buffer.arrayOffset() + sent, Math.min(USUAL_BYTES, whole - sent));
        }
        whole = 0;
        if (buffer.capacity() > USUAL_BYTES) {
            buffer = ByteBuffer.allocate(USUAL_BYTES);
        }
    }

    private ByteBuffer roomFor(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.addExact(buffer.position(), Math.max(bytes, buffer.position()));
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        return buffer;
    }
}
