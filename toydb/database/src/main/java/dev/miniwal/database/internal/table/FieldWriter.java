package dev.miniwal.database.internal.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Appends the fields of a row or a definition to a buffer that grows. For one thread at a time.
 *
 * <p>A varying number takes seven bits a byte, lowest first, with the top bit set on every byte but the last. A negative
 * one is written as its complement, followed by a zero byte that no other number ends in.
 */
final class FieldWriter {
    static final int DIGIT_BITS = 7;
    static final int MORE = 1 << DIGIT_BITS;

    private ByteBuffer buffer = ByteBuffer.allocate(256).order(LITTLE_ENDIAN);

    void putByte(int value) {
        room(1).put((byte) value);
    }

    void putBoolean(boolean value) {
        putByte(value ? 1 : 0);
    }

    void putLong(long value) {
        room(Long.BYTES).putLong(value);
    }

    void putVarying(long value) {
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

    void putSized(byte[] bytes) {
        putVarying(bytes.length);
        room(bytes.length).put(bytes);
    }

    void putText(String text) {
        putSized(text.getBytes(UTF_8));
    }

    byte[] toArray() {
        return Arrays.copyOf(buffer.array(), buffer.position());
    }

    void clear() {
        buffer.clear();
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.max(2 * buffer.capacity(), Math.addExact(buffer.position(), bytes));
            buffer = ByteBuffer.allocate(capacity).order(LITTLE_ENDIAN).put(buffer.flip());
        }
        return buffer;
    }
}
