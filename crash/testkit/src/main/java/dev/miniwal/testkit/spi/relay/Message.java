package dev.miniwal.testkit.spi.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One message of PostgreSQL's protocol. Two with the same bytes are still two messages. */
final class Message {
    /** A connection's first packets have no type. */
    static final char UNTYPED = 0;

    final char type;
    private final byte[] body;

    Message(char type, byte[] body) {
        this.type = type;
        this.body = body;
    }

    static Message query(String sql) {
        return new Message('Q', (sql + "\0").getBytes(UTF_8));
    }

    static Message read(DataInputStream in) throws IOException {
        return read((char) in.readUnsignedByte(), in);
    }

    static Message read(char type, DataInputStream in) throws IOException {
        int length = in.readInt() - Integer.BYTES;
        byte[] body = in.readNBytes(Math.max(0, length));
        if (body.length != length) {
            throw new EOFException("a message is shorter than it says");
        }
        return new Message(type, body);
    }

    void writeTo(DataOutputStream out) throws IOException {
        if (type != UNTYPED) {
            out.writeByte(type);
        }
        out.writeInt(body.length + Integer.BYTES);
        out.write(body);
    }

    /** The number that an untyped packet begins with. */
    int code() {
        return body.length < Integer.BYTES ? 0 : ByteBuffer.wrap(body).getInt();
    }

    /** One of the zero-terminated strings that the body begins with. */
    String text(int index) {
        int start = 0;
        int end = -1;
        for (int i = 0; i <= index; i++) {
            start = Math.min(end + 1, body.length);
            end = start;
            while (end < body.length && body[end] != 0) {
                end++;
            }
        }
        return new String(body, start, end - start, UTF_8);
    }
}
