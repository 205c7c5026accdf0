package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.quote;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.TextForm;
import dev.miniwal.database.internal.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Byte counts as people write them, such as {@code 256 MB}. */
final class Sizes {
    private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");
    private static final Pattern SIZE = Pattern.compile("([-+]?[\\d.]++(?:[eE][-+]?\\d++)?)\\s*+([a-zA-Z]*+)");
    private static final BigDecimal STEP = BigDecimal.valueOf(1024);

    private Sizes() {}

    static long parse(String text) {
        Matcher size = SIZE.matcher(text.trim());
        for (int power = 0; size.matches() && power < UNITS.size(); power++) {
            String unit = size.group(2);
            if (unit.equalsIgnoreCase(UNITS.get(power)) || (power == 0 && unit.matches("[bB]?"))) {
                BigDecimal count = (BigDecimal) TextForm.parse(size.group(1), Type.NUMERIC, Style.UTC);
                return (Long) requireNonNull(
                        Casts.convert(count.multiply(STEP.pow(power)), Type.NUMERIC, Type.BIGINT, Style.UTC));
            }
        }
        throw INVALID_PARAMETER_VALUE
                .error("invalid size: " + quote(text))
                .withHint("Write a number, then perhaps one of " + String.join(", ", UNITS) + ".");
    }

    /** Moves to the next unit once it would count ten or more. */
    static String format(BigDecimal bytes) {
        for (int power = 0; ; power++) {
            BigDecimal count = power == 0 ? bytes : bytes.divide(STEP.pow(power), 0, RoundingMode.HALF_UP);
            if (count.abs().compareTo(STEP.multiply(BigDecimal.TEN)) < 0 || power == UNITS.size() - 1) {
                return count.toPlainString() + " " + UNITS.get(power);
            }
        }
    }
}
