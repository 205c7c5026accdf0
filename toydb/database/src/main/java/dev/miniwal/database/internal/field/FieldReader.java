package dev.miniwal.database.internal.field;

import static dev.miniwal.database.internal.field.FieldWriter.DIGIT_BITS;
import static dev.miniwal.database.internal.field.FieldWriter.MORE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what a {@link FieldWriter} wrote, field by field. */
public final class FieldReader {
    private final ByteBuffer buffer;

    public FieldReader(byte[] bytes) {
        this.buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    }

    public int getByte() {
        return Byte.toUnsignedInt(buffer.get());
    }

    public boolean getBoolean() {
        return getByte() != 0;
    }

    public long getLong() {
        return buffer.getLong();
    }

    public long getVarying() {
        long value = 0;
        for (int shift = 0; ; shift += DIGIT_BITS) {
            long next = getByte();
            if (next == 0 && shift > 0) {
                return ~value;
            }
            value |= (next & ~MORE) << shift;
            if (next < MORE) {
                return value;
            }
        }
    }

    public int getVaryingInt() {
        return Math.toIntExact(getVarying());
    }

    public byte[] getSized() {
        byte[] bytes = new byte[getVaryingInt()];
        buffer.get(bytes);
        return bytes;
    }

    public String getText() {
        int length = getVaryingInt();
        skip(length);
        return new String(buffer.array(), buffer.arrayOffset() + buffer.position() - length, length, UTF_8);
    }

    public boolean isAtEnd() {
        return !buffer.hasRemaining();
    }

    public void skip(int bytes) {
        buffer.position(buffer.position() + bytes);
    }

    public <T> List<T> getList(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        for (long left = getVarying(); left > 0; left--) {
            elements.add(element.get());
        }
        return elements;
    }
}
