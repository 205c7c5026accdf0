package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.FEATURE_NOT_SUPPORTED;
import static dev.miniwal.database.internal.SqlState.INVALID_BINARY_REPRESENTATION;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/**
 * A {@code numeric} in binary: digits of base 10000, aligned to the decimal point. Each field has 16 bits.
 *
 * <pre>
 * | count of digits | weight: the first digit's power of 10000 | sign | decimal places to show | digits |
 * </pre>
 */
final class BinaryNumeric {
    private static final int HEADER_FIELDS = 4;
    private static final int DECIMALS_PER_DIGIT = 4;
    private static final int BASE = 10_000;
    private static final short POSITIVE = 0;
    private static final short NEGATIVE = 0x4000;
    private static final int MAX_SCALE = 0x3FFF;

    private BinaryNumeric() {}

    static BigDecimal decode(ByteBuffer bytes) {
        int count = Short.toUnsignedInt(bytes.getShort());
        int weight = bytes.getShort();
        short sign = bytes.getShort();
        int scale = Short.toUnsignedInt(bytes.getShort());
        if (sign != POSITIVE && sign != NEGATIVE) {
            throw FEATURE_NOT_SUPPORTED.error("a numeric in miniwal cannot be NaN or infinite");
        } else if (scale > MAX_SCALE) {
            throw INVALID_BINARY_REPRESENTATION.error("a binary numeric cannot have a scale of " + scale);
        }
        StringBuilder decimals = new StringBuilder(sign == NEGATIVE ? "-0" : "0");
        for (int i = 0; i < count; i++) {
            int digit = bytes.getShort();
            if (digit < 0 || digit >= BASE) {
                throw INVALID_BINARY_REPRESENTATION.error("a binary numeric cannot have a digit of " + digit);
            }
            decimals.append(Integer.toString(BASE + digit), 1, 1 + DECIMALS_PER_DIGIT);
        }
        return new BigDecimal(decimals.toString())
                .scaleByPowerOfTen(DECIMALS_PER_DIGIT * (weight + 1 - count))
                .setScale(scale, RoundingMode.DOWN);
    }

    static byte[] encode(BigDecimal value) {
        int scale = Math.max(value.scale(), 0);
        int fractionDigits = digitsFor(scale);
        String decimals = value.signum() == 0
                ? ""
                : value.abs()
                        .setScale(fractionDigits * DECIMALS_PER_DIGIT)
                        .unscaledValue()
                        .toString();
        int count = digitsFor(decimals.length());
        int weight = count == 0 ? 0 : count - fractionDigits - 1;
        decimals = "0".repeat(count * DECIMALS_PER_DIGIT - decimals.length()) + decimals;
        while (count > 0 && digit(decimals, count - 1) == 0) {
            count--;
        }
        ByteBuffer bytes = ByteBuffer.allocate((HEADER_FIELDS + count) * Short.BYTES)
                .putShort((short) count)
                .putShort((short) weight)
                .putShort(value.signum() < 0 ? NEGATIVE : POSITIVE)
                .putShort((short) scale);
        for (int i = 0; i < count; i++) {
            bytes.putShort(digit(decimals, i));
        }
        return bytes.array();
    }

    private static int digitsFor(int decimals) {
        return (decimals + DECIMALS_PER_DIGIT - 1) / DECIMALS_PER_DIGIT;
    }

    private static short digit(String decimals, int index) {
        int start = index * DECIMALS_PER_DIGIT;
        return (short) Integer.parseInt(decimals, start, start + DECIMALS_PER_DIGIT, 10);
    }
}
