package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.DIVISION_BY_ZERO;
import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;

import dev.miniwal.database.internal.function.Routine.Body;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Numbers;
import dev.miniwal.database.internal.type.Ordering;
import dev.miniwal.database.internal.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/** Comparison and arithmetic, with the functions of numbers. A result that does not fit its type is an error. */
public final class Operators {
    private static final BigInteger LSN_LIMIT = BigInteger.ONE.shiftLeft(Long.SIZE);

    private Operators() {}

    /** Only the signatures are used. A {@code varchar} is compared as {@code text}, and the two floats as doubles. */
    public static void defineEquality(Library library) {
        Body body = a -> Ordering.compare(a.get(0), a.get(1), a.type(0)) == 0;
        for (Base type : Base.values()) {
            if (type != Base.VARCHAR
                    && "BNDTSZU".indexOf(type.category()) >= 0
                    && !type.isObjectName()
                    && Ordering.exists(Type.of(type))) {
                library.define("=", List.of(type, type), Base.BOOLEAN, IMMUTABLE, body);
            }
        }
        library.define("=(float4, float8) bool", IMMUTABLE, body);
        library.define("=(float8, float4) bool", IMMUTABLE, body);
    }

    public static void define(Library library) {
        List.of(Base.SMALLINT, Base.INTEGER, Base.BIGINT).forEach(type -> integers(library, type));
        numerics(library);
        floats(library, Base.REAL, Base.REAL);
        floats(library, Base.REAL, Base.DOUBLE);
        floats(library, Base.DOUBLE, Base.REAL);
        floats(library, Base.DOUBLE, Base.DOUBLE);
        doubles(library);
        library.define("-(pg_lsn, pg_lsn) numeric", IMMUTABLE, Operators::lsnDifference);
        library.define("pg_wal_lsn_diff(pg_lsn, pg_lsn) numeric", IMMUTABLE, Operators::lsnDifference);
        library.define("+(pg_lsn, numeric) pg_lsn", IMMUTABLE, a -> advance(a.integer(0), a.numeric(1)));
        library.define("+(numeric, pg_lsn) pg_lsn", IMMUTABLE, a -> advance(a.integer(1), a.numeric(0)));
        library.define(
                "-(pg_lsn, numeric) pg_lsn",
                IMMUTABLE,
                a -> advance(a.integer(0), a.numeric(1).negate()));
    }

    private static void integers(Library library, Base type) {
        List<Base> one = List.of(type);
        List<Base> two = List.of(type, type);
        Routine.Body remainder = a -> a.integer(0) % divisor(a.integer(1));
        library.define("+", two, type, IMMUTABLE, a -> exact(Math::addExact, a.integer(0), a.integer(1), type));
        library.define("-", two, type, IMMUTABLE, a -> exact(Math::subtractExact, a.integer(0), a.integer(1), type));
        library.define("*", two, type, IMMUTABLE, a -> exact(Math::multiplyExact, a.integer(0), a.integer(1), type));
        library.define(
                "/",
                two,
                type,
                IMMUTABLE,
                a -> a.integer(1) == -1 ? negate(a.integer(0), type) : a.integer(0) / divisor(a.integer(1)));
        library.define("%", two, type, IMMUTABLE, remainder);
        library.define("mod", two, type, IMMUTABLE, remainder);
        library.define("&", two, type, IMMUTABLE, a -> a.integer(0) & a.integer(1));
        library.define("|", two, type, IMMUTABLE, a -> a.integer(0) | a.integer(1));
        library.define("#", two, type, IMMUTABLE, a -> a.integer(0) ^ a.integer(1));
        library.define("<<", List.of(type, Base.INTEGER), type, IMMUTABLE, a -> shifted(a, type, true));
        library.define(">>", List.of(type, Base.INTEGER), type, IMMUTABLE, a -> shifted(a, type, false));
        library.define("+", one, type, IMMUTABLE, a -> a.get(0));
        library.define("-", one, type, IMMUTABLE, a -> negate(a.integer(0), type));
        library.define("abs", one, type, IMMUTABLE, a -> a.integer(0) < 0 ? negate(a.integer(0), type) : a.integer(0));
    }

    /** Bits that are shifted out are lost, with no error. */
    private static long shifted(Arguments a, Base type, boolean left) {
        int count = (int) a.integer(1) & (type == Base.BIGINT ? Long.SIZE - 1 : Integer.SIZE - 1);
        int spare = Long.SIZE - Byte.SIZE * type.length();
        return ((left ? a.integer(0) << count : a.integer(0) >> count) << spare) >> spare;
    }

    private static long negate(long value, Base type) {
        return exact(Math::subtractExact, 0, value, type);
    }

    private static long exact(LongBinaryOperator operator, long left, long right, Base type) {
        try {
            return Numbers.checked(operator.applyAsLong(left, right), type);
        } catch (ArithmeticException overflow) {
            throw Numbers.outOfRange(type);
        }
    }

    static long divisor(long value) {
        if (value == 0) {
            throw DIVISION_BY_ZERO.error("division by zero");
        }
        return value;
    }

    private static BigDecimal divisor(BigDecimal value) {
        divisor(value.signum());
        return value;
    }

    private static void numerics(Library library) {
        Routine.Body remainder = a -> Numbers.remainder(a.numeric(0), divisor(a.numeric(1)));
        library.define(
                "+(numeric, numeric) numeric",
                IMMUTABLE,
                a -> Numbers.checked(a.numeric(0).add(a.numeric(1))));
        library.define(
                "-(numeric, numeric) numeric",
                IMMUTABLE,
                a -> Numbers.checked(a.numeric(0).subtract(a.numeric(1))));
        library.define("*(numeric, numeric) numeric", IMMUTABLE, a -> Numbers.multiply(a.numeric(0), a.numeric(1)));
        library.define(
                "/(numeric, numeric) numeric", IMMUTABLE, a -> Numbers.divide(a.numeric(0), divisor(a.numeric(1))));
        library.define("%(numeric, numeric) numeric", IMMUTABLE, remainder);
        library.define("mod(numeric, numeric) numeric", IMMUTABLE, remainder);
        library.define("+(numeric) numeric", IMMUTABLE, a -> a.get(0));
        library.define("-(numeric) numeric", IMMUTABLE, a -> a.numeric(0).negate());
        library.define("abs(numeric) numeric", IMMUTABLE, a -> a.numeric(0).abs());
        library.define(
                "round(numeric, digits int4 = 0) numeric",
                IMMUTABLE,
                a -> Numbers.round(a.numeric(0), a.integer(1), RoundingMode.HALF_UP));
        library.define(
                "trunc(numeric, digits int4 = 0) numeric",
                IMMUTABLE,
                a -> Numbers.round(a.numeric(0), a.integer(1), RoundingMode.DOWN));
        library.define("ceil(numeric) numeric", IMMUTABLE, a -> Numbers.round(a.numeric(0), 0, RoundingMode.CEILING));
        library.define("floor(numeric) numeric", IMMUTABLE, a -> Numbers.round(a.numeric(0), 0, RoundingMode.FLOOR));
    }

    private static void floats(Library library, Base left, Base right) {
        List<Base> two = List.of(left, right);
        Base type = left == right ? left : Base.DOUBLE;
        DoubleUnaryOperator fit = type == Base.REAL ? Numbers::toReal : number -> number;
        library.define("+", two, type, IMMUTABLE, a -> fit.applyAsDouble(add(a.real(0), a.real(1))));
        library.define("-", two, type, IMMUTABLE, a -> fit.applyAsDouble(add(a.real(0), -a.real(1))));
        library.define(
                "*", two, type, IMMUTABLE, a -> fit.applyAsDouble(scaled(a.real(0) * a.real(1), a.real(0), a.real(1))));
        library.define("/", two, type, IMMUTABLE, a -> {
            divisor(a.real(1) == 0 && !Double.isNaN(a.real(0)) ? 0 : 1);
            return fit.applyAsDouble(scaled(a.real(0) / a.real(1), a.real(0), a.real(1)));
        });
        if (left == right) {
            library.define("+", List.of(type), type, IMMUTABLE, a -> a.get(0));
            library.define("-", List.of(type), type, IMMUTABLE, a -> -a.real(0));
            library.define("abs", List.of(type), type, IMMUTABLE, a -> Math.abs(a.real(0)));
        }
    }

    private static void doubles(Library library) {
        library.define("round(float8) float8", IMMUTABLE, a -> Math.rint(a.real(0)));
        library.define(
                "trunc(float8) float8", IMMUTABLE, a -> a.real(0) < 0 ? Math.ceil(a.real(0)) : Math.floor(a.real(0)));
        library.define("ceil(float8) float8", IMMUTABLE, a -> Math.ceil(a.real(0)));
        library.define("floor(float8) float8", IMMUTABLE, a -> Math.floor(a.real(0)));
    }

    static double add(double left, double right) {
        if (Double.isInfinite(left + right) && Double.isFinite(left) && Double.isFinite(right)) {
            throw Numbers.outOfRange(Base.DOUBLE);
        }
        return left + right;
    }

    /** Ordinary numbers may neither overflow to infinity nor underflow to zero. */
    static double scaled(double result, double left, double right) {
        if (!isOrdinary(result) && isOrdinary(left) && isOrdinary(right)) {
            throw Numbers.outOfRange(Base.DOUBLE);
        }
        return result;
    }

    private static boolean isOrdinary(double number) {
        return number != 0 && Double.isFinite(number);
    }

    private static BigDecimal lsnDifference(Arguments a) {
        return unsigned(a.integer(0)).subtract(unsigned(a.integer(1)));
    }

    private static long advance(long lsn, BigDecimal bytes) {
        BigInteger sum =
                unsigned(lsn).add(bytes).setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (sum.signum() < 0 || sum.compareTo(LSN_LIMIT) >= 0) {
            throw INVALID_PARAMETER_VALUE.error("pg_lsn out of range");
        }
        return sum.longValue();
    }

    private static BigDecimal unsigned(long lsn) {
        return new BigDecimal(Long.toUnsignedString(lsn));
    }
}
