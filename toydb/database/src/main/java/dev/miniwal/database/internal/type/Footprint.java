package dev.miniwal.database.internal.type;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Estimates, on the high side, how much of the heap values take. */
public final class Footprint {
    /** One value, or one row of them, must never be what exhausts the heap. */
    public static final long MAX_LENGTH =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

    private static final int OBJECT_BYTES = 32;
    private static final int ROW_BYTES = 64;

    private Footprint() {}

    public static int of(@Nullable Object value) {
        if (value instanceof String text) {
            return 2 * OBJECT_BYTES + text.length() * Character.BYTES;
        } else if (value instanceof byte[] bytes) {
            return OBJECT_BYTES + bytes.length;
        } else if (value instanceof BigDecimal number) {
            return 3 * OBJECT_BYTES + number.precision() / 2;
        }
        return value == null ? Long.BYTES : OBJECT_BYTES;
    }

    /** The characters of a string or the bytes of a {@code bytea}; 0 for any other value. */
    public static int lengthOf(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length();
        }
        return value instanceof byte[] bytes ? bytes.length : 0;
    }

    public static long ofRow(Object[] row) {
        long bytes = ROW_BYTES;
        for (Object value : row) {
            bytes += of(value);
        }
        return bytes;
    }
}
