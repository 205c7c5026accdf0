package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.NUMERIC_VALUE_OUT_OF_RANGE;
import static dev.miniwal.database.internal.SqlState.STRING_DATA_RIGHT_TRUNCATION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;
import static dev.miniwal.database.internal.SqlState.UNDEFINED_OBJECT;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.internal.Unicode;
import dev.miniwal.database.sql.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;

/**
 * A type with its length or precision.
 *
 * @param modifier in PostgreSQL's encoding, which clients decode; -1 for none
 */
public record Type(SqlType base, int modifier) {
    private static final int MODIFIER_BIAS = 4;
    private static final int SCALE_MASK = 0x7FF;
    private static final int MAX_LENGTH = 10_485_760;
    private static final int MAX_PRECISION = 1000;
    private static final Map<String, SqlType> BY_NAME = Map.ofEntries(
            Map.entry("bool", SqlType.BOOLEAN),
            Map.entry("int2", SqlType.SMALLINT),
            Map.entry("int4", SqlType.INTEGER),
            Map.entry("int8", SqlType.BIGINT),
            Map.entry("numeric", SqlType.NUMERIC),
            Map.entry("float8", SqlType.DOUBLE),
            Map.entry("text", SqlType.TEXT),
            Map.entry("varchar", SqlType.VARCHAR),
            Map.entry("bpchar", SqlType.CHAR),
            Map.entry("bytea", SqlType.BYTEA),
            Map.entry("uuid", SqlType.UUID),
            Map.entry("timestamp", SqlType.TIMESTAMP),
            Map.entry("timestamptz", SqlType.TIMESTAMPTZ),
            Map.entry("pg_lsn", SqlType.PG_LSN));
    private static final String OTHER_TYPES =
            "real|float4|date|timetz|jsonb?|jsonpath|xml|money|inet|cidr|macaddr8?|varbit"
                    + "|oid|name|xid8?|tid|reg[a-z]+|point|line|lseg|box|path|polygon|circle|tsvector|tsquery|\\w+range|void";

    public static Type of(SqlType base) {
        return new Type(base, -1);
    }

    /** Looks up one of PostgreSQL's one-word names, such as {@code int4}. */
    public static Type named(String name, List<Integer> modifiers) {
        SqlType base = BY_NAME.get(name);
        if (base == null) {
            throw name.matches(OTHER_TYPES)
                    ? unsupported("type " + name)
                    : UNDEFINED_OBJECT.error("type " + quote(name) + " does not exist");
        }
        if (modifiers.isEmpty()) {
            return of(base);
        }
        if (modifiers.size() > (base == SqlType.NUMERIC ? 2 : 1)) {
            throw INVALID_PARAMETER_VALUE.error("too many modifiers for type " + base);
        }
        int first = modifiers.get(0);
        return new Type(
                base,
                switch (base) {
                    case VARCHAR, CHAR -> within("length", first, 1, MAX_LENGTH) + MODIFIER_BIAS;
                    case TIMESTAMP, TIMESTAMPTZ ->
                        Math.min(within("precision", first, 0, MAX_LENGTH), Timestamps.DIGITS);
                    case NUMERIC -> {
                        int scale = modifiers.size() == 1
                                ? 0
                                : within("scale", modifiers.get(1), -MAX_PRECISION, MAX_PRECISION);
                        yield ((within("precision", first, 1, MAX_PRECISION) << 16) | (scale & SCALE_MASK))
                                + MODIFIER_BIAS;
                    }
                    default -> throw SYNTAX_ERROR.error("type modifier is not allowed for type " + base);
                });
    }

    private static int within(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw INVALID_PARAMETER_VALUE.error(what + " " + value + " must be between " + min + " and " + max);
        }
        return value;
    }

    /**
     * Rounds or pads a value of the base type to the modifier.
     *
     * @param explicit whether a cast asked for it, which may cut a string short
     */
    public Object fit(Object value, boolean explicit) {
        if (modifier < 0) {
            return value;
        }
        return switch (base) {
            case VARCHAR, CHAR -> fitLength((String) value, explicit);
            case NUMERIC -> fitPrecision((BigDecimal) value);
            default -> Timestamps.round((Long) value, modifier);
        };
    }

    private String fitLength(String text, boolean explicit) {
        int limit = modifier - MODIFIER_BIAS;
        int length = Unicode.length(text);
        if (length <= limit) {
            return base == SqlType.CHAR ? text + " ".repeat(limit - length) : text;
        }
        if (!explicit && Unicode.length(Unicode.unpad(text)) > limit) {
            throw STRING_DATA_RIGHT_TRUNCATION.error("value too long for type " + base + "(" + limit + ")");
        }
        return text.substring(0, text.offsetByCodePoints(0, limit));
    }

    private BigDecimal fitPrecision(BigDecimal number) {
        int precision = (modifier - MODIFIER_BIAS) >> 16;
        int scale = ((modifier - MODIFIER_BIAS) << 21) >> 21; // Eleven bits, signed.
        BigDecimal rounded = Numbers.round(number, scale, RoundingMode.HALF_UP);
        if (rounded.signum() != 0 && rounded.precision() - rounded.scale() > precision - scale) {
            throw NUMERIC_VALUE_OUT_OF_RANGE
                    .error("numeric field overflow")
                    .withDetail("numeric(" + precision + "," + scale + ") holds only values below 10^"
                            + (precision - scale) + ".");
        }
        return rounded;
    }
}
