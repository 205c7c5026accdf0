package dev.miniwal.server.internal.wire;

import static dev.miniwal.server.internal.wire.Condition.CHARACTER_NOT_IN_REPERTOIRE;
import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one message, read in order. It is a view of the {@link Inbox}'s buffer, good until the next message.
 * No count or length in it is believed until the bytes are seen to be there.
 */
public final class Body {
    private static final int NULL_LENGTH = -1;
    private static final char REPLACEMENT_CHARACTER = 0xFFFD;

    private final ByteBuffer bytes;

    private final Charset encoding;

    Body(ByteBuffer bytes, Charset encoding) {
        this.encoding = encoding;
        this.bytes = bytes;
    }

    public byte int8() throws FatalException {
        return needing(Byte.BYTES).get();
    }

    public int uint16() throws FatalException {
        return Short.toUnsignedInt(needing(Short.BYTES).getShort());
    }

    public int int32() throws FatalException {
        return needing(Integer.BYTES).getInt();
    }

    /** The length of a list whose items take at least so many bytes each. */
    public int count(int itemBytes) throws FatalException {
        int count = uint16();
        needing(count * itemBytes);
        return count;
    }

    /** Text that ends in a zero byte. */
    public String string() throws FatalException {
        byte[] array = bytes.array();
        int start = bytes.arrayOffset() + bytes.position();
        for (int length = 0, most = bytes.remaining(); length < most; length++) {
            if (array[start + length] == 0) {
                String text = clientText(take(length));
                bytes.get();
                return text;
            }
        }
        throw PROTOCOL_VIOLATION.fatal("a string in a message has no end");
    }

    /** Bytes that follow their length, or null for NULL. */
    public @Nullable ByteBuffer value() throws FatalException {
        int length = int32();
        return length == NULL_LENGTH ? null : take(length);
    }

    public ByteBuffer rest() throws FatalException {
        return take(bytes.remaining());
    }

    public void end() throws FatalException {
        if (bytes.hasRemaining()) {
            throw PROTOCOL_VIOLATION.fatal("a message has " + bytes.remaining() + " bytes after its last field");
        }
    }

    /** Reads all that remains in the client's encoding. */
    public String clientText(ByteBuffer encoded) {
        try {
            return encoding.equals(UTF_8)
                    ? text(encoded)
                    : encoding.newDecoder().decode(encoded).toString();
        } catch (CharacterCodingException e) {
            throw CHARACTER_NOT_IN_REPERTOIRE.error("invalid byte sequence for encoding \"" + encoding + '"');
        }
    }

    /** Reads all that remains as UTF-8, and refuses what is not. */
    public static String text(ByteBuffer utf8) {
        String text = new String(utf8.array(), utf8.arrayOffset() + utf8.position(), utf8.remaining(), UTF_8);
        // The quick decoder hides a mistake behind this character, which a client may also have meant.
        if (text.indexOf(REPLACEMENT_CHARACTER) >= 0 && UTF_8.encode(text).mismatch(utf8) >= 0) {
            throw CHARACTER_NOT_IN_REPERTOIRE.error("invalid byte sequence for encoding \"UTF8\"");
        }
        utf8.position(utf8.limit());
        return text;
    }

    private ByteBuffer take(int length) throws FatalException {
        ByteBuffer taken = needing(length).slice(bytes.position(), length);
        bytes.position(bytes.position() + length);
        return taken;
    }

    private ByteBuffer needing(int length) throws FatalException {
        if (length < 0 || length > bytes.remaining()) {
            throw PROTOCOL_VIOLATION.fatal(
                    "a field needs " + length + " bytes, and its message has " + bytes.remaining() + " left");
        }
        return bytes;
    }
}
