package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATETIME_FIELD_OVERFLOW;

import dev.miniwal.database.sql.SqlException;
import java.math.BigInteger;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** A length of time, in three parts that do not convert: months and days vary in length. */
public record Interval(int months, int days, long micros) {
    // A modifier is a mask of the fields that are kept, above the digits of the seconds.
    public static final int ALL_FIELDS = 0x7FFF;
    public static final List<String> FIELDS = List.of("year", "month", "day", "hour", "minute", "second");
    static final int ALL_DIGITS = 0xFFFF;
    private static final List<Integer> FIELD_BITS = List.of(2, 1, 3, 10, 11, 12);

    public static final int DAYS_PER_MONTH = 30;

    /** The mask of a run of {@link #FIELDS}. */
    public static int mask(int first, int last) {
        return FIELD_BITS.subList(first, last + 1).stream()
                .mapToInt(bit -> 1 << bit)
                .sum();
    }

    private static List<String> fieldsOf(int modifier) {
        return IntStream.range(0, FIELDS.size())
                .filter(i -> ((modifier >> 16) & mask(i, i)) != 0)
                .mapToObj(FIELDS::get)
                .toList();
    }

    static String finestField(int modifier) {
        List<String> fields = fieldsOf(modifier);
        return fields.isEmpty() ? "second" : fields.get(fields.size() - 1);
    }

    static String describeModifier(int modifier) {
        List<String> fields = fieldsOf(modifier);
        String range = fields.size() % FIELDS.size() == 0
                ? ""
                : " " + fields.get(0) + (fields.size() > 1 ? " to " + finestField(modifier) : "");
        return range + ((modifier & ALL_DIGITS) == ALL_DIGITS ? "" : "(" + (modifier & ALL_DIGITS) + ")");
    }

    Interval fit(int modifier) {
        return switch (finestField(modifier)) {
            case "year" -> new Interval(months / 12 * 12, 0, 0);
            case "month" -> new Interval(months, 0, 0);
            case "day" -> new Interval(months, days, 0);
            case "hour" -> new Interval(months, days, micros - micros % Timestamps.MICROS_PER_HOUR);
            case "minute" -> new Interval(months, days, micros - micros % Timestamps.MICROS_PER_MINUTE);
            default ->
                new Interval(
                        months, days, Timestamps.round(micros, Math.min(modifier & ALL_DIGITS, Timestamps.DIGITS)));
        };
    }

    /** The microseconds by which intervals are compared, with 30 days to a month. */
    public BigInteger span() {
        return BigInteger.valueOf((long) months * DAYS_PER_MONTH + days)
                .multiply(BigInteger.valueOf(Timestamps.MICROS_PER_DAY))
                .add(BigInteger.valueOf(micros));
    }

    public static Interval of(long months, long days, long micros) {
        if (months != (int) months || days != (int) days) {
            throw outOfRange();
        }
        return new Interval((int) months, (int) days, micros);
    }

    public Interval plus(Interval other) {
        try {
            return of((long) months + other.months, (long) days + other.days, Math.addExact(micros, other.micros));
        } catch (ArithmeticException overflow) {
            throw outOfRange();
        }
    }

    public Interval negated() {
        if (micros == Long.MIN_VALUE) {
            throw outOfRange();
        }
        return of(-(long) months, -(long) days, -micros);
    }

    /** Multiplies or divides each part. What is left of a month goes to the days, and of a day to the time. */
    public Interval scaled(DoubleUnaryOperator scale) {
        double newMonths = scale.applyAsDouble(months);
        double newDays = scale.applyAsDouble(days);
        double spareDays = toMillionths((newMonths - (long) newMonths) * DAYS_PER_MONTH);
        double spareSeconds = toMillionths((newDays - (long) newDays + spareDays - (long) spareDays) * 86_400);
        long carried = (long) (spareSeconds / 86_400);
        double newMicros = Math.rint(scale.applyAsDouble((double) micros) + (spareSeconds - carried * 86_400.0) * 1e6);
        if (!(Math.abs(newMicros) < 0x1p63 && Math.abs(newDays) < 0x1p32)) {
            throw outOfRange();
        }
        return of((long) newMonths, (long) newDays + (long) spareDays + carried, (long) newMicros);
    }

    private static double toMillionths(double number) {
        return Math.rint(number * 1e6) / 1e6;
    }

    static SqlException outOfRange() {
        return DATETIME_FIELD_OVERFLOW.error("interval out of range");
    }

    /** PostgreSQL's own style. A positive part after a negative one shows its sign. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        long[] counts = {months / 12, months % 12, days};
        List<String> units = List.of(" year", " mon", " day");
        boolean afterNegative = false;
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] != 0) {
                text.add((afterNegative && counts[i] > 0 ? "+" : "")
                        + counts[i]
                        + units.get(i)
                        + (counts[i] == 1 ? "" : "s"));
                afterNegative = counts[i] < 0;
            }
        }
        if (micros != 0 || text.length() == 0) {
            text.add((micros < 0 ? "-" : afterNegative ? "+" : "") + Timestamps.formatTime(micros));
        }
        return text.toString();
    }
}
