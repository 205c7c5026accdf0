package dev.miniwal.database.internal.field;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Appends the fields of a row or a definition to a buffer that grows. For one thread at a time.
 *
 * <p>A varying number takes seven bits a byte, lowest first, with the top bit set on every byte but the last. A negative
 * one is written as its complement, followed by a zero byte that no other number ends in.
 */
public final class FieldWriter {
    static final int DIGIT_BITS = 7;
    static final int MORE = 1 << DIGIT_BITS;

    private static final int KEPT_BYTES = 16 << 10;

    private ByteBuffer buffer = ByteBuffer.allocate(256).order(LITTLE_ENDIAN);

    public void putByte(int value) {
        room(1).put((byte) value);
    }

    public void putBoolean(boolean value) {
        putByte(value ? 1 : 0);
    }

    public void putLong(long value) {
        room(Long.BYTES).putLong(value);
    }

    public void putVarying(long value) {
        long rest = value < 0 ? ~value : value;
        for (; rest >= MORE; rest >>>= DIGIT_BITS) {
            putByte((int) rest | MORE);
        }
        if (value < 0) {
            putByte((int) rest | MORE);
            rest = 0;
        }
        putByte((int) rest);
    }

    public void putSized(byte[] bytes) {
        putVarying(bytes.length);
        room(bytes.length).put(bytes);
    }

    public void putText(String text) {
        putSized(text.getBytes(UTF_8));
    }

    public <T> void putList(Collection<T> elements, Consumer<T> element) {
        putVarying(elements.size());
        elements.forEach(element);
    }

    public byte[] toArray() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    public void clear() {
        // One long row should not cost its session that much for ever.
        buffer =
                buffer.capacity() > KEPT_BYTES ? ByteBuffer.allocate(KEPT_BYTES).order(LITTLE_ENDIAN) : buffer.clear();
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.max(2 * buffer.capacity(), Math.addExact(buffer.position(), bytes));
            buffer = ByteBuffer.allocate(capacity).order(LITTLE_ENDIAN).put(buffer.flip());
        }
        return buffer;
    }
}
