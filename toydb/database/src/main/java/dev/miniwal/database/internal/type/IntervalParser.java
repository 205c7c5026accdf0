package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INTERVAL_FIELD_OVERFLOW;
import static dev.miniwal.database.internal.SqlState.INVALID_DATETIME_FORMAT;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.sql.SqlException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads an interval in words, as in {@code 1 year 2 days 03:00}, in SQL's form {@code 1-2}, or in ISO 8601's. */
public final class IntervalParser {
    private static final int MAX_LENGTH = 256;
    private static final String NUMBER = "[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)";
    private static final Pattern PART = Pattern.compile(
            "[\\s,]*+(?:(?<sign>[-+]?)(?:(?<first>\\d++):(?<second>\\d++)(?::(?<third>\\d++))?(?<fraction>\\.\\d*+)?|(?<years>\\d++)-(?<months>\\d++))|(?<number>"
                    + NUMBER + ")\\s*+(?<unit>[a-z]*+))");
    private static final Pattern ISO = Pattern.compile(
            "p(?=.)(?:(N)y)?(?:(N)m)?(?:(N)w)?(?:(N)d)?(?:t(?:(N)h)?(?:(N)m)?(?:(N)s)?)?".replace("N", NUMBER));
    private static final List<String> ISO_UNITS = List.of("year", "month", "week", "day", "hour", "minute", "second");
    private static final Map<String, String> UNITS = new HashMap<>();

    static {
        """
microsecond microseconds us usec usecs
millisecond milliseconds ms msec msecs
second seconds s sec secs
minute minutes m min mins
hour hours h hr hrs
day days d
week weeks w
month months mon mons
quarter qtr
year years y yr yrs
decade decades dec decs
century centuries c cent
millennium millennia mil mils""".lines()
                .map(line -> List.of(line.trim().split(" ")))
                .forEach(words -> words.forEach(word -> UNITS.put(word, words.get(0))));
    }

    private final String literal;
    private final Set<String> given = new HashSet<>();
    private Interval sum = new Interval(0, 0, 0);

    private IntervalParser(String literal) {
        this.literal = literal;
    }

    /** The usual name of a unit of time. Any other word is returned as it is, in lower case. */
    public static String unit(String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        return UNITS.getOrDefault(lower, lower);
    }

    static Interval parse(String literal, int modifier) {
        IntervalParser parser = new IntervalParser(literal);
        String text = literal.trim().toLowerCase(Locale.ROOT);
        if (text.length() > MAX_LENGTH) {
            throw parser.invalid();
        } else if (text.matches("[-+]?infinity|p[\\d.]+[-t].*")) {
            throw unsupported("an interval such as " + quote(literal));
        }
        try {
            Matcher iso = ISO.matcher(text);
            if (iso.matches()) {
                IntStream.range(0, ISO_UNITS.size())
                        .filter(i -> iso.group(i + 1) != null)
                        .forEach(i -> parser.add(new BigDecimal(iso.group(i + 1)), ISO_UNITS.get(i)));
                return parser.sum;
            }
            parser.words(text.replaceFirst("^@", "").replaceFirst("\\s*ago$", ""), Interval.finestField(modifier));
            return text.endsWith("ago") ? parser.sum.negated() : parser.sum;
        } catch (ArithmeticException overflow) {
            throw INTERVAL_FIELD_OVERFLOW.error("interval field value out of range: " + quote(literal));
        }
    }

    private void words(String text, String finest) {
        Matcher part = PART.matcher(text);
        int at = 0;
        do {
            if (!part.region(at, text.length()).lookingAt()) {
                throw invalid();
            }
            at = part.end();
            if (part.group("number") != null) {
                // A bare number is days before a time, and otherwise the finest field of the type.
                boolean beforeTime = text.substring(at).matches("[-+]?\\d++:.*");
                String bare = beforeTime ? "day" : at == text.length() ? finest : "";
                add(
                        new BigDecimal(part.group("number")),
                        part.group("unit").isEmpty() ? bare : unit(part.group("unit")));
            } else if (part.group("years") != null) {
                add(new BigDecimal(part.group("sign") + part.group("years")), "year");
                add(below(12, part.group("sign") + part.group("months")), "month");
            } else {
                clock(part);
            }
        } while (at < text.length());
    }

    private void clock(Matcher part) {
        String sign = part.group("sign");
        String fraction = Objects.toString(part.group("fraction"), "");
        if (part.group("third") == null && !fraction.isEmpty()) {
            add(below(60, sign + part.group("first")), "minute");
            add(below(61, sign + part.group("second") + fraction), "second");
        } else {
            add(new BigDecimal(sign + part.group("first")), "hour");
            add(below(60, sign + part.group("second")), "minute");
            add(below(61, sign + Objects.toString(part.group("third"), "0") + fraction), "second");
        }
    }

    private static BigDecimal below(int limit, String digits) {
        BigDecimal number = new BigDecimal(digits);
        if (number.abs().compareTo(BigDecimal.valueOf(limit)) >= 0) {
            throw new ArithmeticException();
        }
        return number;
    }

    private void add(BigDecimal count, String unit) {
        if (!given.add(unit)) {
            throw invalid();
        }
        sum = sum.plus(
                switch (unit) {
                    case "millennium" -> months(count, 12_000);
                    case "century" -> months(count, 1200);
                    case "decade" -> months(count, 120);
                    case "year" -> months(count, 12);
                    case "month" ->
                        new Interval(count.toBigInteger().intValueExact(), 0, 0)
                                .plus(days(count.remainder(BigDecimal.ONE), Interval.DAYS_PER_MONTH));
                    case "week" -> days(count, 7);
                    case "day" -> days(count, 1);
                    case "hour" -> micros(count, Timestamps.MICROS_PER_HOUR);
                    case "minute" -> micros(count, Timestamps.MICROS_PER_MINUTE);
                    case "second" -> micros(count, Timestamps.MICROS_PER_SECOND);
                    case "millisecond" -> micros(count, 1000);
                    case "microsecond" -> micros(count, 1);
                    default -> throw invalid();
                });
    }

    private static Interval months(BigDecimal count, int each) {
        return new Interval(Math.toIntExact(rounded(count, each)), 0, 0);
    }

    private static Interval days(BigDecimal count, int each) {
        BigDecimal days = count.multiply(BigDecimal.valueOf(each));
        return new Interval(
                0,
                days.toBigInteger().intValueExact(),
                rounded(days.remainder(BigDecimal.ONE), Timestamps.MICROS_PER_DAY));
    }

    private static Interval micros(BigDecimal count, long each) {
        return new Interval(0, 0, rounded(count, each));
    }

    private static long rounded(BigDecimal count, long each) {
        return count.multiply(BigDecimal.valueOf(each))
                .setScale(0, RoundingMode.HALF_EVEN)
                .longValueExact();
    }

    private SqlException invalid() {
        return INVALID_DATETIME_FORMAT.error("invalid input syntax for type interval: " + quote(literal));
    }
}
