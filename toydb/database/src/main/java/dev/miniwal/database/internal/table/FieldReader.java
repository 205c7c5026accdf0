package dev.miniwal.database.internal.table;

import static dev.miniwal.database.internal.table.FieldWriter.DIGIT_BITS;
import static dev.miniwal.database.internal.table.FieldWriter.MORE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** Reads what a {@link FieldWriter} wrote, field by field. */
final class FieldReader {
    private final ByteBuffer buffer;

    FieldReader(byte[] bytes) {
        this.buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    }

    int getByte() {
        return Byte.toUnsignedInt(buffer.get());
    }

    boolean getBoolean() {
        return getByte() != 0;
    }

    long getLong() {
        return buffer.getLong();
    }

    long getVarying() {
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

    int getVaryingInt() {
        return Math.toIntExact(getVarying());
    }

    byte[] getSized() {
        byte[] bytes = new byte[getVaryingInt()];
        buffer.get(bytes);
        return bytes;
    }

    String getText() {
        return new String(getSized(), UTF_8);
    }
}
