package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.NUMERIC_VALUE_OUT_OF_RANGE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.sql.SqlException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ranges, rounding and text forms of numbers. {@code numeric} has no NaN and no infinity. */
public final class Numbers {
    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int MAX_SCALE = 16_383;
    private static final int MIN_QUOTIENT_DIGITS = 16;
    private static final int MAX_QUOTIENT_SCALE = 1000;
    private static final int REAL_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;
    private static final int SAFE_LONG_DIGITS = 18;
    private static final String DIGITS = "\\d(?:_?\\d)*+";
    private static final Pattern WHOLE = Pattern.compile(
            "([-+]?)(?:0[xX]((?:_?\\p{XDigit})++)|0[oO]((?:_?[0-7])++)|0[bB]((?:_?[01])++)|(" + DIGITS + "))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 8, 2, 10};
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(?:N(?:\\.(?:N)?)?|\\.N)(?:[eE][-+]?N)?".replace("N", DIGITS));
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)[-+]?(?:nan|inf|infinity)");

    private Numbers() {}

    public static boolean fits(long value, Base type) {
        return switch (type) {
            case SMALLINT -> value == (short) value;
            case INTEGER -> value == (int) value;
            default -> true;
        };
    }

    public static long checked(long value, Base type) {
        if (!fits(value, type)) {
            throw outOfRange(type);
        }
        return value;
    }

    public static SqlException outOfRange(Base type) {
        return NUMERIC_VALUE_OUT_OF_RANGE.error(type.sqlName() + " out of range");
    }

    /** Keeps a number within the limits of {@code numeric}, and its scale at zero or more. */
    public static BigDecimal checked(BigDecimal number) {
        if (number.scale() > MAX_SCALE
                || (number.signum() != 0 && number.precision() - (long) number.scale() > MAX_WHOLE_DIGITS)) {
            throw outOfRange(Base.NUMERIC);
        }
        return number.scale() < 0 ? number.setScale(0) : number;
    }

    public static BigDecimal round(BigDecimal number, long scale, RoundingMode mode) {
        return checked(number.setScale((int) Math.max(-MAX_WHOLE_DIGITS - 1, Math.min(scale, MAX_SCALE)), mode));
    }

    public static BigDecimal multiply(BigDecimal left, BigDecimal right) {
        return round(left.multiply(right), left.scale() + (long) right.scale(), RoundingMode.HALF_UP);
    }

    /** Gives at least 16 significant digits, estimated as PostgreSQL does from the leading base-10000 digits. */
    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        int weight = weight(dividend) - weight(divisor) - (leadingDigit(dividend) <= leadingDigit(divisor) ? 1 : 0);
        int scale = Math.max(MIN_QUOTIENT_DIGITS - 4 * weight, Math.max(dividend.scale(), divisor.scale()));
        return checked(dividend.divide(divisor, Math.min(scale, MAX_QUOTIENT_SCALE), RoundingMode.HALF_UP));
    }

    /** The power of 10000 of the first digit in that base. */
    public static int weight(BigDecimal number) {
        return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, 4);
    }

    private static int leadingDigit(BigDecimal number) {
        return number.abs().scaleByPowerOfTen(-4 * weight(number)).intValue();
    }

    static long toInteger(BigDecimal number, Base type) {
        BigInteger whole = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (whole.bitLength() >= Long.SIZE) {
            throw outOfRange(type);
        }
        return checked(whole.longValue(), type);
    }

    static long toInteger(double number, Base type) {
        if (!(number >= -0x1p63 && number < 0x1p63)) {
            throw outOfRange(type);
        }
        return checked((long) Math.rint(number), type);
    }

    /** Rounds to a {@code real}, which may neither overflow nor underflow. */
    public static double toReal(double number) {
        float real = (float) number;
        if ((Float.isInfinite(real) && Double.isFinite(number)) || (real == 0 && number != 0)) {
            throw outOfRange(Base.REAL);
        }
        return real;
    }

    /** The JDK divides by ten once for each zero, which takes quadratic time. */
    public static BigDecimal stripZeros(BigDecimal number) {
        if (number.precision() <= SAFE_LONG_DIGITS) {
            return number.stripTrailingZeros();
        }
        String digits = number.unscaledValue().toString();
        int zeros = 0;
        while (digits.charAt(digits.length() - 1 - zeros) == '0') {
            zeros++;
        }
        return number.setScale(number.scale() - zeros, RoundingMode.UNNECESSARY);
    }

    public static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
        int scale = Math.max(dividend.scale(), divisor.scale());
        return new BigDecimal(
                dividend.setScale(scale)
                        .unscaledValue()
                        .remainder(divisor.setScale(scale).unscaledValue()),
                scale);
    }

    private static int sureDigits(Base type) {
        return type == Base.REAL ? REAL_DIGITS : DOUBLE_DIGITS;
    }

    static BigDecimal toNumeric(double number, Base type) {
        if (!Double.isFinite(number)) {
            throw unsupported("a numeric NaN or infinity");
        }
        return checked(
                new BigDecimal(number, new MathContext(sureDigits(type), RoundingMode.HALF_EVEN)).stripTrailingZeros());
    }

    /** Whether the text is a few plain digits, perhaps after a minus: the common case, which needs no pattern. */
    private static boolean isSmallInteger(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        for (int i = start; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return text.length() > start && text.length() <= SAFE_LONG_DIGITS;
    }

    /** Reads an integer of any size and radix, or returns null. */
    public static @Nullable BigInteger parseWhole(String text) {
        if (isSmallInteger(text)) {
            return BigInteger.valueOf(Long.parseLong(text));
        }
        Matcher whole = WHOLE.matcher(shortEnough(text));
        if (!whole.matches()) {
            return null;
        }
        int group = 2;
        while (whole.group(group) == null) {
            group++;
        }
        return new BigInteger(whole.group(1) + whole.group(group).replace("_", ""), RADIX_OF_GROUP[group]);
    }

    /** As in PostgreSQL, digits that overflow are the complaint even if something worse follows them. */
    static @Nullable Long parseInteger(String text, Base type) {
        BigInteger whole = parseWhole(text);
        BigInteger start = whole != null ? whole : parseWhole(text.replaceFirst("(?s)(?<=\\d)\\D.*", ""));
        if (start != null && (start.bitLength() >= Long.SIZE || !fits(start.longValue(), type))) {
            throw textOutOfRange(text, type);
        }
        return whole == null ? null : whole.longValue();
    }

    static @Nullable BigDecimal parseNumeric(String text) {
        if (DECIMAL.matcher(shortEnough(text)).matches()) {
            try {
                return checked(new BigDecimal(text.replace("_", "")));
            } catch (NumberFormatException exponentTooLarge) {
                throw textOutOfRange(text, Base.NUMERIC);
            }
        }
        if (NOT_FINITE.matcher(text).matches()) {
            throw unsupported("a numeric NaN or infinity");
        }
        BigInteger whole = parseWhole(text);
        return whole == null ? null : checked(new BigDecimal(whole));
    }

    static @Nullable Double parseFloat(String text, Base type) {
        if (NOT_FINITE.matcher(text).matches()) {
            boolean nan = text.toLowerCase(Locale.ROOT).endsWith("nan");
            return nan ? Double.NaN : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        if (text.contains("_") || !DECIMAL.matcher(text).matches()) {
            return null;
        }
        double number = nearest(text, type);
        if (Double.isInfinite(number) || (number == 0 && text.matches("[-+0.]*+[1-9].*"))) {
            throw textOutOfRange(text, type);
        }
        return number;
    }

    private static double nearest(String digits, Base type) {
        return type == Base.REAL ? Float.parseFloat(digits) : Double.parseDouble(digits);
    }

    /** Reading digits takes quadratic time. */
    private static String shortEnough(String text) {
        if (text.length() > MAX_WHOLE_DIGITS + MAX_SCALE + 2) {
            throw outOfRange(Base.NUMERIC);
        }
        return text;
    }

    private static SqlException textOutOfRange(String text, Base type) {
        return NUMERIC_VALUE_OUT_OF_RANGE.error("value " + quote(text) + " is out of range for type " + type.sqlName());
    }

    static String format(double number, Base type) {
        if (!Double.isFinite(number) || number == 0) {
            return Double.toString(number).replace(".0", "");
        }
        BigDecimal digits = shortest(number, type);
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < sureDigits(type)
                ? digits.toPlainString()
                : String.format(
                        Locale.ROOT,
                        "%se%+03d",
                        digits.scaleByPowerOfTen(-exponent).toPlainString(),
                        exponent);
    }

    /** The fewest digits that lie nearer to this double than to any other. Java 17's own form is not always that. */
    private static BigDecimal shortest(double number, Base type) {
        BigDecimal exact = new BigDecimal(number);
        BigDecimal halfGap = new BigDecimal(type == Base.REAL ? Math.ulp((float) number) : Math.ulp(number))
                .multiply(new BigDecimal("0.5"));
        boolean subnormal = Math.abs(number) < (type == Base.REAL ? Float.MIN_NORMAL : Double.MIN_NORMAL);
        for (int digits = subnormal ? 1 : sureDigits(type); ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (rounded.subtract(exact).abs().compareTo(halfGap) < 0 && nearest(rounded.toString(), type) == number) {
                return rounded.stripTrailingZeros();
            }
        }
    }
}
