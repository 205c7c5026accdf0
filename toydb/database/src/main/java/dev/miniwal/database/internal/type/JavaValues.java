package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATATYPE_MISMATCH;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.internal.type.Casts.Strength;
import dev.miniwal.database.sql.SqlType;
import dev.miniwal.wal.Lsn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Between the database's own values and the Java classes that the public API promises. */
public final class JavaValues {
    private JavaValues() {}

    public static Object export(Object value, Type type, ZoneId zone) {
        return switch (type.base().exported()) {
            case SMALLINT -> ((Long) value).shortValue();
            case INTEGER -> ((Long) value).intValue();
            case REAL -> ((Double) value).floatValue();
            case BYTEA -> ((byte[]) value).clone();
            case DATE -> Timestamps.toDate((Long) value);
            case TIME -> LocalTime.ofNanoOfDay(Math.min((Long) value * 1000, LocalTime.MAX.toNanoOfDay()));
            case TIMESTAMP -> Timestamps.toLocal((Long) value);
            case TIMESTAMPTZ -> Timestamps.toInstant((Long) value);
            case PG_LSN -> new Lsn((Long) value);
            case TEXT, INTERVAL -> TextForm.format(value, type, zone);
            case ARRAY -> Lists.map(value, element -> export(element, type.element(), zone));
            default -> value;
        };
    }

    public static Type typeOf(Class<?> javaClass) {
        for (SqlType type : SqlType.values()) {
            if (type.javaClass() == javaClass) {
                return Type.of(type);
            }
        }
        throw unsupported("a value of " + javaClass);
    }

    /** A string is like a quoted literal: its type comes from where it is used. So does that of a list of them. */
    public static Type typeOfParameter(@Nullable Object value) {
        Object standard = value == null ? "" : standard(value);
        if (standard instanceof List<?> list) {
            Type element = typeOfParameter(
                    list.stream().filter(Objects::nonNull).findFirst().orElse(null));
            return element.base() == Base.UNKNOWN ? element : element.array();
        }
        return standard instanceof String
                ? Type.UNKNOWN
                : standard instanceof Interval ? Type.of(Base.INTERVAL) : typeOf(standard.getClass());
    }

    /** Turns a parameter into a value of its type, never dropping a fraction on the way. */
    public static Object adopt(Object parameter, Type type, Style style) {
        if (parameter instanceof String text) {
            return TextForm.parse(Unicode.check(text), type, style);
        }
        Object standard = standard(parameter);
        if (standard instanceof List<?> && type.isArray()) {
            return Lists.map(standard, element -> adopt(element, type.element(), style));
        }
        Type given = standard instanceof List<?> ? Type.TEXT.array() : typeOfParameter(parameter);
        if (given.isArray() || !Casts.allows(given, type, Strength.ASSIGNMENT)) {
            throw DATATYPE_MISMATCH.error("parameter is of type " + type + " but its value is of type " + given);
        }
        Object value = internal(standard, given);
        Object converted = requireNonNull(Casts.convert(value, given, type, style));
        if (type.base().isInteger()
                && Ordering.compareNullsLast(Casts.convert(converted, type, given, style), value, given) != 0) {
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
        } else if (value instanceof Duration || value instanceof Period) {
            return IntervalParser.parse(value.toString(), -1);
        }
        return value instanceof Float single ? (Object) single.doubleValue() : value;
    }

    private static Object internal(Object value, Type type) {
        return switch (type.base()) {
            case SMALLINT, INTEGER -> ((Number) value).longValue();
            case NUMERIC -> Numbers.checked((BigDecimal) value);
            case BYTEA -> ((byte[]) value).clone();
            case DATE -> Timestamps.of((LocalDate) value);
            case TIME -> Timestamps.of((LocalTime) value);
            case TIMESTAMP -> Timestamps.of((LocalDateTime) value);
            case TIMESTAMPTZ -> Timestamps.of((Instant) value);
            case PG_LSN -> ((Lsn) value).value();
            default -> value;
        };
    }
}
