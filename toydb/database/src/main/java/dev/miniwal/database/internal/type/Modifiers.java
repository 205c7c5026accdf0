package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.NUMERIC_VALUE_OUT_OF_RANGE;
import static dev.miniwal.database.internal.SqlState.STRING_DATA_RIGHT_TRUNCATION;
import static dev.miniwal.database.internal.SqlState.SYNTAX_ERROR;

import dev.miniwal.database.internal.Unicode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The length or precision of a type: how it is encoded, shown, and imposed on a value. */
public final class Modifiers {
    private static final int BIAS = 4;
    private static final int SCALE_MASK = 0x7FF;
    private static final int MAX_LENGTH = 10_485_760;
    private static final int MAX_PRECISION = 1000;

    private Modifiers() {}

    /** Gives a type the numbers in its parentheses. An interval's are its fields' mask, then perhaps a precision. */
    public static Type apply(Type type, List<Integer> numbers) {
        Base base = type.base();
        if (numbers.isEmpty()) {
            return type;
        } else if (numbers.size() > (base == Base.NUMERIC || base == Base.INTERVAL ? 2 : 1)) {
            throw INVALID_PARAMETER_VALUE.error("too many modifiers for type " + type);
        }
        int first = numbers.get(0);
        return type.withModifier(
                switch (base) {
                    case VARCHAR, CHAR -> within("length", first, 1, MAX_LENGTH) + BIAS;
                    case TIMESTAMP, TIMESTAMPTZ, TIME -> digits(first);
                    case INTERVAL ->
                        (within("fields", first, 1, Interval.ALL_FIELDS) << 16)
                                | (numbers.size() == 1 ? Interval.ALL_DIGITS : digits(numbers.get(1)));
                    case NUMERIC -> {
                        int scale = numbers.size() == 1
                                ? 0
                                : within("scale", numbers.get(1), -MAX_PRECISION, MAX_PRECISION);
                        yield ((within("precision", first, 1, MAX_PRECISION) << 16) | (scale & SCALE_MASK)) + BIAS;
                    }
                    default -> throw SYNTAX_ERROR.error("type modifier is not allowed for type " + type);
                });
    }

    private static int digits(int precision) {
        return Math.min(within("precision", precision, 0, MAX_LENGTH), Timestamps.DIGITS);
    }

    private static int within(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw INVALID_PARAMETER_VALUE.error(what + " " + value + " must be between " + min + " and " + max);
        }
        return value;
    }

    /** Of a {@code varchar} or {@code char} that has a modifier. */
    public static int length(Type type) {
        return type.modifier() - BIAS;
    }

    /** Of a {@code numeric} that has a modifier. */
    public static int precision(Type type) {
        return (type.modifier() - BIAS) >> 16;
    }

    public static int scale(Type type) {
        return ((type.modifier() - BIAS) << 21) >> 21; // Eleven bits, signed.
    }

    static String describe(Type type) {
        if (type.modifier() < 0) {
            return type.base() == Base.CHAR ? "bpchar" : type.toString();
        }
        return switch (type.base()) {
            case VARCHAR, CHAR -> type + "(" + length(type) + ")";
            case NUMERIC -> type + "(" + precision(type) + "," + scale(type) + ")";
            case INTERVAL -> type + Interval.describeModifier(type.modifier());
            default -> type.toString().replaceFirst(" ", "(" + type.modifier() + ") ");
        };
    }

    /**
     * Rounds or pads a value to the modifier.
     *
     * @param explicit whether a cast asked for it, which may cut a string short
     */
    public static Object fit(Object value, Type type, boolean explicit) {
        if (type.modifier() < 0) {
            return value;
        }
        return switch (type.base()) {
            case VARCHAR, CHAR -> fitLength((String) value, type, explicit);
            case NUMERIC -> fitPrecision((BigDecimal) value, precision(type), scale(type));
            case INTERVAL -> ((Interval) value).fit(type.modifier());
            case ARRAY -> Lists.map(value, element -> fit(element, type.element(), explicit));
            default -> Timestamps.round((Long) value, type.modifier());
        };
    }

    private static String fitLength(String text, Type type, boolean explicit) {
        int limit = length(type);
        int length = Unicode.length(text);
        if (length <= limit) {
            return type.base() == Base.CHAR ? text + " ".repeat(limit - length) : text;
        }
        if (!explicit && Unicode.length(Unicode.unpad(text)) > limit) {
            throw STRING_DATA_RIGHT_TRUNCATION.error("value too long for type " + type.inFull());
        }
        return text.substring(0, text.offsetByCodePoints(0, limit));
    }

    private static BigDecimal fitPrecision(BigDecimal number, int precision, int scale) {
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
