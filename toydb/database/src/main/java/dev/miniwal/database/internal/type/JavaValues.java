package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** Between the database's own values and the Java classes that the public API promises. */
public final class JavaValues {
    private JavaValues() {}

    public static Object export(Object value, SqlType type) {
        return switch (type) {
            case SMALLINT -> ((Long) value).shortValue();
            case INTEGER -> ((Long) value).intValue();
            case BYTEA -> ((byte[]) value).clone();
            case TIMESTAMP -> Timestamps.toLocal((Long) value);
            case TIMESTAMPTZ -> Timestamps.toInstant((Long) value);
            case PG_LSN -> new Lsn((Long) value);
            default -> value;
        };
    }

    public static SqlType typeOf(Class<?> javaClass) {
        for (SqlType type : SqlType.values()) {
            if (type.javaClass() == javaClass) {
                return type;
            }
        }
        throw unsupported("a value of " + javaClass);
    }

    /** A string is like a quoted literal: its type comes from where it is used. */
    public static SqlType typeOfParameter(@Nullable Object value) {
        return value == null || value instanceof String
                ? SqlType.UNKNOWN
                : typeOf(standard(value).getClass());
    }

    /** Turns a parameter into a value of its type, never dropping a fraction on the way. */
    public static Object adopt(Object parameter, SqlType type, ZoneId zone) {
        if (parameter instanceof String text) {
            return TextForm.parse(Unicode.check(text), type, zone);
        }
        SqlType given = typeOfParameter(parameter);
        if (!Casts.allows(given, type, Casts.Strength.ASSIGNMENT)) {
            throw DATATYPE_MISMATCH.error("parameter is of type " + type + " but its value is of type " + given);
        }
        Object value = internal(standard(parameter), given);
        Object converted = Casts.convert(value, given, type, zone);
        if (Casts.isInteger(type) && Ordering.compare(Casts.convert(converted, type, given, zone), value, given) != 0) {
            throw DATATYPE_MISMATCH.error("parameter is of type " + type + " but its value is " + parameter);
        }
        return converted;
    }

    private static Object standard(Object value) {
        if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            return Instant.from((TemporalAccessor) value);
        } else if (value instanceof BigInteger whole) {
            return new BigDecimal(whole);
        } else if (value instanceof Byte small) {
            return small.shortValue();
        }
        return value instanceof Float single ? (Object) single.doubleValue() : value;
    }

    private static Object internal(Object value, SqlType type) {
        return switch (type) {
            case SMALLINT, INTEGER -> ((Number) value).longValue();
            case NUMERIC -> Numbers.checked((BigDecimal) value);
            case BYTEA -> ((byte[]) value).clone();
            case TIMESTAMP -> Timestamps.of((LocalDateTime) value);
            case TIMESTAMPTZ -> Timestamps.of((Instant) value);
            case PG_LSN -> ((Lsn) value).value();
            default -> value;
        };
    }
}
