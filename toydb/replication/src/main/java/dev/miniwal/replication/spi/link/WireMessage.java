package dev.miniwal.replication.spi.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message of the protocol: its type, and a body that is read field by field. */
public record WireMessage(char type, ByteBuffer body) {
    public static final char QUERY = 'Q';
    public static final char READY = 'Z';
    public static final char ERROR = 'E';
    public static final char ROW = 'D';
    public static final char COPY_BOTH = 'W';
    public static final char COPY_DATA = 'd';
    public static final char COPY_DONE = 'c';
    public static final char TERMINATE = 'X';

    public static Builder of(char type) {
        return new Builder(type);
    }

    public static WireMessage error(String sqlState, String message) {
        return of(ERROR)
                .string("SERROR")
                .string("VERROR")
                .string("C" + sqlState)
                .string("M" + message)
                .int8(0)
                .build();
    }

    public char int8() throws ProtocolException {
        return (char) Byte.toUnsignedInt(take(Byte.BYTES).get());
    }

    public int int32() throws ProtocolException {
        return take(Integer.BYTES).getInt();
    }

    public long int64() throws ProtocolException {
        return take(Long.BYTES).getLong();
    }

    /** Text that ends in a zero byte. */
    public String string() throws ProtocolException {
        int length = 0;
        while (length < body.remaining() && body.get(body.position() + length) != 0) {
            length++;
        }
        return UTF_8.decode(take(length + 1).limit(length)).toString();
    }

    public String rest() {
        return UTF_8.decode(body).toString();
    }

    /** The values of a row, with an empty one for NULL. */
    public List<String> row() throws ProtocolException {
        List<String> values = new ArrayList<>();
        for (int left = take(Short.BYTES).getShort(); left > 0; left--) {
            values.add(UTF_8.decode(take(Math.max(0, int32()))).toString());
        }
        return values;
    }

    /** What an error says. */
    public String complaint() throws ProtocolException {
        for (String field = string(); !field.isEmpty(); field = string()) {
            if (field.startsWith("M")) {
                return field.substring(1);
            }
        }
        throw new ProtocolException("an error came with no message");
    }

    public ProtocolException unexpected() {
        return new ProtocolException("unexpected message of type " + (int) type);
    }

    private ByteBuffer take(int length) throws ProtocolException {
        if (length > body.remaining()) {
            throw new ProtocolException("a message of type " + (int) type + " is too short");
        }
        ByteBuffer taken = body.slice(body.position(), length);
        body.position(body.position() + length);
        return taken;
    }

    /** Lays out a message. */
    public static final class Builder {
        private final char type;
        private ByteBuffer body = ByteBuffer.allocate(64);

        private Builder(char type) {
            this.type = type;
        }

        public Builder int8(int value) {
            roomFor(Byte.BYTES).put((byte) value);
            return this;
        }

        public Builder int16(int value) {
            roomFor(Short.BYTES).putShort((short) value);
            return this;
        }

        public Builder int32(int value) {
            roomFor(Integer.BYTES).putInt(value);
            return this;
        }

        public Builder int64(long value) {
            roomFor(Long.BYTES).putLong(value);
            return this;
        }

        public Builder bytes(ByteBuffer value) {
            roomFor(value.remaining()).put(value);
            return this;
        }

        public Builder text(String value) {
            return bytes(UTF_8.encode(value));
        }

        public Builder string(String value) {
            return text(value.replace('\0', '?')).int8(0);
        }

        /** Text after its length. */
        public Builder value(@Nullable String value) {
            return value == null
                    ? int32(-1)
                    : int32(value.getBytes(UTF_8).length).text(value);
        }

        public WireMessage build() {
            return new WireMessage(type, body.flip());
        }

        private ByteBuffer roomFor(int bytes) {
            if (body.remaining() < bytes) {
                body = ByteBuffer.allocate(2 * body.position() + bytes).put(body.flip());
            }
            return body;
        }
    }
}
