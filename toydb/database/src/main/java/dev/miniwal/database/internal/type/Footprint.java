package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.PROGRAM_LIMIT_EXCEEDED;

import dev.miniwal.storage.spi.StoredRow;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates, on the high side, how much of the heap values take. */
public final class Footprint {
    /** One value, or one row of them, must never be what exhausts the heap. */
    public static final long MAX_LENGTH =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

    private static final int OBJECT_BYTES = 32;
    private static final int ROW_BYTES = 64;

    private Footprint() {}

    public static int checkLength(long length) {
        if (length > MAX_LENGTH) {
            throw PROGRAM_LIMIT_EXCEEDED.error(
                    "a value of length " + length + " is longer than the limit of " + MAX_LENGTH);
        }
        return (int) length;
    }

    public static long of(@Nullable Object value) {
        if (value instanceof Long) {
            return OBJECT_BYTES;
        } else if (value instanceof String text) {
            return 2 * OBJECT_BYTES + (long) text.length() * Character.BYTES;
        } else if (value instanceof byte[] bytes) {
            return OBJECT_BYTES + (long) bytes.length;
        } else if (value instanceof List<?> list) {
            return ofRow(list.toArray());
        } else if (value instanceof StoredRow row) {
            return 5L * OBJECT_BYTES + row.key().length + row.value().length;
        } else if (value instanceof BigDecimal number) {
            return 3L * OBJECT_BYTES + number.precision() / 2;
        }
        return value == null ? Long.BYTES : OBJECT_BYTES;
    }

    /** Adds a value's characters or bytes to those of the row that is being computed. */
    public static long addLength(long sum, @Nullable Object value) {
        long length =
                sum + (value instanceof String text ? text.length() : value instanceof byte[] bytes ? bytes.length : 0);
        if (length > MAX_LENGTH) {
            throw PROGRAM_LIMIT_EXCEEDED.error("a row's values are together longer than the limit of " + MAX_LENGTH);
        }
        return length;
    }

    public static long ofRow(Object[] row) {
        long bytes = ROW_BYTES;
        for (Object value : row) {
            bytes += of(value);
        }
        return bytes;
    }
}
