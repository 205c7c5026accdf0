package dev.miniwal.database.internal.type;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order of each type's values, which also decides what is equal. Text is in collation C. */
public final class Ordering {
    private Ordering() {}

    public static int compareNullsLast(@Nullable Object left, @Nullable Object right, SqlType type) {
        return left == null || right == null
                ? Boolean.compare(left == null, right == null)
                : compare(left, right, type);
    }

    public static int compare(Object left, Object right, SqlType type) {
        return switch (type) {
            case BOOLEAN -> Boolean.compare((Boolean) left, (Boolean) right);
            case SMALLINT, INTEGER, BIGINT, TIMESTAMP, TIMESTAMPTZ -> Long.compare((Long) left, (Long) right);
            case PG_LSN -> Long.compareUnsigned((Long) left, (Long) right);
            case NUMERIC -> ((BigDecimal) left).compareTo((BigDecimal) right);
            // Adding zero makes the two zeros one. NaN is above all else and equal to itself, as in PostgreSQL.
            case DOUBLE -> Double.compare((Double) left + 0.0, (Double) right + 0.0);
            case CHAR -> Unicode.compare(Unicode.unpad((String) left), Unicode.unpad((String) right));
            case TEXT, VARCHAR, VOID, UNKNOWN -> Unicode.compare((String) left, (String) right);
            case BYTEA -> Arrays.compareUnsigned((byte[]) left, (byte[]) right);
            case UUID -> compare((UUID) left, (UUID) right);
        };
    }

    private static int compare(UUID left, UUID right) {
        int high = Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
        return high != 0 ? high : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
    }
}
