package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_ARGUMENT_FOR_LOGARITHM;
import static dev.miniwal.database.internal.SqlState.INVALID_ARGUMENT_FOR_POWER_FUNCTION;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;

import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.sql.SqlException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** Roots, powers and logarithms. Of a {@code numeric}, only the square root and whole powers are exact, so only they exist. */
public final class MathFunctions {
    private static final int MIN_DIGITS = 16;
    private static final int MAX_SCALE = 1000;
    private static final int MAX_EXPONENT = 1000;

    private MathFunctions() {}

    public static void define(Library library) {
        library.define("pi() float8", IMMUTABLE, a -> Math.PI);
        library.define(
                "sign(float8) float8", IMMUTABLE, a -> Double.isNaN(a.real(0)) ? 0 : Math.signum(a.real(0)) + 0.0);
        library.define(
                "sign(numeric) numeric",
                IMMUTABLE,
                a -> BigDecimal.valueOf(a.numeric(0).signum()));
        library.define("ceiling(float8) float8", IMMUTABLE, a -> Math.ceil(a.real(0)));
        library.define(
                "ceiling(numeric) numeric", IMMUTABLE, a -> Numbers.round(a.numeric(0), 0, RoundingMode.CEILING));
        library.define("sqrt(float8) float8", IMMUTABLE, a -> Math.sqrt(notNegative(a.real(0))));
        library.define("sqrt(numeric) numeric", IMMUTABLE, a -> sqrt(a.numeric(0)));
        for (String name : List.of("power", "pow", "^")) {
            library.define(name + "(float8, float8) float8", IMMUTABLE, a -> power(a.real(0), a.real(1)));
            library.define(name + "(numeric, numeric) numeric", IMMUTABLE, a -> power(a.numeric(0), a.numeric(1)));
        }
        library.define("exp(float8) float8", IMMUTABLE, a -> Operators.scaled(Math.exp(a.real(0)), a.real(0), 1));
        library.define("ln(float8) float8", IMMUTABLE, a -> Math.log(positive(a.real(0))));
        library.define("log(float8) float8", IMMUTABLE, a -> Math.log10(positive(a.real(0))));
        for (String name : List.of("exp", "ln", "log")) {
            library.define(name + "(numeric) numeric", IMMUTABLE, a -> {
                throw inexact(name + " of a numeric");
            });
        }
    }

    private static SqlException inexact(String what) {
        return unsupported(what).withHint("Cast it to double precision.");
    }

    private static double notNegative(double number) {
        if (number < 0) {
            throw INVALID_ARGUMENT_FOR_POWER_FUNCTION.error("cannot take square root of a negative number");
        }
        return number;
    }

    private static double positive(double number) {
        if (number <= 0) {
            throw INVALID_ARGUMENT_FOR_LOGARITHM.error("cannot take logarithm of zero or a negative number");
        }
        return number;
    }

    private static int scaleFor(BigDecimal number, int wholeDigits) {
        return Math.min(MAX_SCALE, Math.max(MIN_DIGITS - wholeDigits, number.scale()));
    }

    private static BigDecimal sqrt(BigDecimal number) {
        notNegative(number.signum());
        if (number.precision() > MAX_SCALE) {
            throw inexact("the square root of a numeric of over " + MAX_SCALE + " digits");
        }
        int scale = scaleFor(number, 2 * Numbers.weight(number) + 1);
        return new BigDecimal(
                        number.movePointRight(2 * scale + 2).toBigInteger().sqrt(), scale + 1)
                .setScale(scale, RoundingMode.HALF_UP);
    }

    private static double power(double base, double exponent) {
        if ((base == 0 && exponent < 0) || (base < 0 && Math.floor(exponent) != exponent && !Double.isNaN(exponent))) {
            throw INVALID_ARGUMENT_FOR_POWER_FUNCTION.error("that power of zero or a negative number is undefined");
        }
        return base == 1 || (base == -1 && Double.isInfinite(exponent))
                ? 1
                : Operators.scaled(Math.pow(base, exponent), base, exponent);
    }

    private static BigDecimal power(BigDecimal base, BigDecimal exponent) {
        power(base.signum(), exponent.doubleValue());
        if (Numbers.stripZeros(exponent).scale() > 0
                || exponent.abs().compareTo(BigDecimal.valueOf(MAX_EXPONENT)) > 0
                || base.precision() + base.scale() > MAX_SCALE / 10) {
            throw inexact("this power of a numeric");
        }
        int whole = exponent.intValue();
        int scale = Math.max(
                exponent.scale(),
                scaleFor(
                        base,
                        base.signum() == 0
                                ? 0
                                : (int) (whole * Math.log10(base.abs().doubleValue()))));
        return Numbers.checked(
                whole < 0
                        ? BigDecimal.ONE.divide(base.pow(-whole), scale, RoundingMode.HALF_UP)
                        : base.pow(whole).setScale(scale, RoundingMode.HALF_UP));
    }
}
