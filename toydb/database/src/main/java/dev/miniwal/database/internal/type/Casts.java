package dev.miniwal.database.internal.type;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;

/** Which types turn into which, how willingly, and how. */
public final class Casts {
    /** From most to least willing. */
    public enum Strength {
        /** Wherever the other type is needed. */
        IMPLICIT,
        /** When stored in a column. */
        ASSIGNMENT,
        /** Only when a cast asks. */
        EXPLICIT,
        NEVER
    }

    private Casts() {}

    /** The type of a family that ambiguity is settled towards. Two types are of one family if they share it. */
    public static SqlType preferred(SqlType type) {
        return switch (type) {
            case SMALLINT, INTEGER, BIGINT, NUMERIC -> SqlType.DOUBLE;
            case VARCHAR, CHAR -> SqlType.TEXT;
            case TIMESTAMP -> SqlType.TIMESTAMPTZ;
            default -> type;
        };
    }

    public static boolean isString(SqlType type) {
        return preferred(type) == SqlType.TEXT;
    }

    public static boolean isInteger(SqlType type) {
        return type == SqlType.SMALLINT || type == SqlType.INTEGER || type == SqlType.BIGINT;
    }

    public static boolean allows(SqlType from, SqlType to, Strength strength) {
        return strength(from, to).compareTo(strength) <= 0;
    }

    private static Strength strength(SqlType from, SqlType to) {
        if (from == to || from == SqlType.UNKNOWN || (isString(from) && isString(to))) {
            return Strength.IMPLICIT;
        } else if (preferred(from) == preferred(to)) {
            // Within a family the types are declared from narrow to wide.
            return from.compareTo(to) < 0 ? Strength.IMPLICIT : Strength.ASSIGNMENT;
        } else if (isString(to)) {
            return Strength.ASSIGNMENT;
        }
        boolean truthAndInteger = EnumSet.of(from, to).equals(EnumSet.of(SqlType.BOOLEAN, SqlType.INTEGER));
        boolean bytesAndInteger = (from == SqlType.BYTEA && isInteger(to)) || (isInteger(from) && to == SqlType.BYTEA);
        return isString(from) || truthAndInteger || bytesAndInteger ? Strength.EXPLICIT : Strength.NEVER;
    }

    /** Converts between two types that {@link #allows} some cast between. */
    public static Object convert(Object value, SqlType from, SqlType to, ZoneId zone) {
        if (from == to) {
            return value;
        } else if (from == SqlType.CHAR && isString(to)) {
            return Unicode.unpad((String) value);
        } else if (value instanceof String text) {
            return TextForm.parse(text, to, zone);
        }
        return switch (to) {
            case BOOLEAN -> (Long) value != 0;
            case SMALLINT, INTEGER, BIGINT -> toInteger(value, to);
            case NUMERIC -> value instanceof Double real ? Numbers.toNumeric(real) : BigDecimal.valueOf((Long) value);
            case DOUBLE ->
                value instanceof Long whole ? (Object) whole.doubleValue() : TextForm.parse(value.toString(), to, zone);
            case BYTEA ->
                Arrays.copyOfRange(
                        ByteBuffer.allocate(Long.BYTES).putLong((Long) value).array(),
                        Long.BYTES - from.length(),
                        Long.BYTES);
            case TIMESTAMP -> Timestamps.utcToLocal((Long) value, zone);
            case TIMESTAMPTZ -> Timestamps.localToUtc((Long) value, zone);
            default -> from == SqlType.BOOLEAN ? value.toString() : TextForm.format(value, from, zone);
        };
    }

    private static long toInteger(Object value, SqlType type) {
        if (value instanceof Long whole) {
            return Numbers.checked(whole, type);
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof byte[] bytes) {
            if (bytes.length > type.length()) {
                throw Numbers.outOfRange(type);
            }
            return (bytes.length == type.length() ? new BigInteger(bytes) : new BigInteger(1, bytes)).longValue();
        }
        return value instanceof Double real
                ? Numbers.toInteger(real, type)
                : Numbers.toInteger((BigDecimal) value, type);
    }
}
