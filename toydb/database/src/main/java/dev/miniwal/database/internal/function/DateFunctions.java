package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.DATETIME_FIELD_OVERFLOW;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static dev.miniwal.database.internal.function.Routine.Kind.IMMUTABLE;
import static dev.miniwal.database.internal.function.Routine.Kind.STABLE;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.internal.type.Zones;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The everyday functions of dates, times and intervals. */
public final class DateFunctions {
    /** The patterns of {@code to_char} that are known, text in quotes, and any other letter. */
    private static final Pattern TEMPLATE = Pattern.compile(
            "(FM)?(YYYY|YY|MM|MONTH|Month|month|MON|Mon|mon|DDD|DD|DAY|Day|day|DY|Dy|dy|HH24|HH12|HH|MI|SS(?!SS)|MS|US|AM|PM|am|pm|IW|Q|yyyy|mm|dd(?!d)|hh24|mi|ss(?!ss))(?!TH|th)|\"([^\"\\\\]*)\"|[A-Za-z\"\\\\]");

    private DateFunctions() {}

    public static void define(Library library) {
        library.define("current_date() date", STABLE, a -> now(a, Base.DATE));
        library.define("localtime() time", STABLE, a -> now(a, Base.TIME));
        library.define("transaction_timestamp() timestamptz", STABLE, a -> now(a, Base.TIMESTAMPTZ));
        library.define(
                "statement_timestamp() timestamptz",
                STABLE,
                a -> Timestamps.of(a.context().statementStart()));
        for (String type : List.of("date", "time", "timestamp", "timestamptz", "interval")) {
            Routine.Kind kind = type.equals("timestamptz") ? STABLE : IMMUTABLE;
            library.define(
                    "extract(text, " + type + ") numeric",
                    kind,
                    a -> DateFields.extract(a.text(0), a.get(1), a.type(1), zoneOf(a, 1)));
            library.define(
                    "date_part(text, " + type + ") float8",
                    kind,
                    a -> (type.equals("date")
                                    ? DateFields.extract(
                                            a.text(0), Timestamps.startOf(a.integer(1)), Type.TIMESTAMP, ZoneOffset.UTC)
                                    : DateFields.extract(a.text(0), a.get(1), a.type(1), zoneOf(a, 1)))
                            .doubleValue());
            if (type.startsWith("timestamp")) {
                library.define(
                        "date_trunc(text, " + type + ") " + type,
                        kind,
                        a -> DateFields.truncate(a.text(0), a.integer(1), zoneOf(a, 1)));
                library.define("age(" + type + ", " + type + ") interval", kind, a -> age(local(a, 0), local(a, 1)));
                library.define(
                        "age(" + type + ") interval",
                        STABLE,
                        a -> age(Timestamps.toDate((Long) now(a, Base.DATE)).atStartOfDay(), local(a, 0)));
                library.define(
                        "to_char(" + type + ", text) text",
                        STABLE,
                        a -> a.text(1).isEmpty() ? null : format(local(a, 0), a.text(1)));
            }
        }
        library.define(
                "date_trunc(text, interval) interval", IMMUTABLE, a -> DateFields.truncate(a.text(0), a.interval(1)));
        library.define(
                "timezone(text, timestamptz) timestamp",
                IMMUTABLE,
                a -> Timestamps.utcToLocal(a.integer(1), zone(a.text(0))));
        library.define(
                "timezone(text, timestamp) timestamptz",
                IMMUTABLE,
                a -> Timestamps.localToUtc(a.integer(1), zone(a.text(0))));
        library.define(
                "to_timestamp(float8) timestamptz",
                IMMUTABLE,
                a -> Timestamps.checked((long) Math.rint(
                        (Double.isNaN(a.real(0)) ? Double.MAX_VALUE : a.real(0) - Timestamps.EPOCH_SECOND) * 1e6)));
        library.define("make_date(year int4, month int4, day int4) date", IMMUTABLE, DateFunctions::makeDate);
        library.define(
                "make_interval(years int4 = 0, months int4 = 0, weeks int4 = 0, days int4 = 0, hours int4 = 0, mins int4 = 0, secs float8 = 0) interval",
                IMMUTABLE,
                a -> Interval.of(
                                12 * a.integer(0) + a.integer(1),
                                7 * a.integer(2) + a.integer(3),
                                a.integer(4) * Timestamps.MICROS_PER_HOUR + a.integer(5) * Timestamps.MICROS_PER_MINUTE)
                        .plus(new Interval(0, 0, Timestamps.MICROS_PER_SECOND).scaled(part -> part * a.real(6))));
    }

    /** A bare number is POSIX's here too, and so counts westwards. */
    private static ZoneId zone(String name) {
        return Zones.abbreviatedOrNamed(
                name.matches("[-+]?\\d\\d?") ? String.format(Locale.ROOT, "UTC%+03d", Integer.parseInt(name)) : name);
    }

    private static Object now(Arguments a, Base type) {
        return requireNonNull(Casts.convert(
                Timestamps.of(a.context().transactionStart()), Type.of(Base.TIMESTAMPTZ), Type.of(type), a.context()));
    }

    private static ZoneId zoneOf(Arguments a, int index) {
        return a.type(index).base() == Base.TIMESTAMPTZ ? a.context().zone() : ZoneOffset.UTC;
    }

    private static LocalDateTime local(Arguments a, int index) {
        return Timestamps.toLocal(Timestamps.utcToLocal(a.integer(index), zoneOf(a, index)));
    }

    private static long makeDate(Arguments a) {
        try {
            return Timestamps.of(LocalDate.of((int) a.integer(0), (int) a.integer(1), (int) a.integer(2)));
        } catch (DateTimeException e) {
            throw DATETIME_FIELD_OVERFLOW.error(
                    "date field value out of range: " + a.integer(0) + "-" + a.integer(1) + "-" + a.integer(2));
        }
    }

    /** Field by field. A month that is borrowed has the length of the earlier date's. */
    private static Interval age(LocalDateTime later, LocalDateTime earlier) {
        if (later.isBefore(earlier)) {
            return age(earlier, later).negated();
        }
        long micros = ChronoUnit.MICROS.between(earlier.toLocalTime(), later.toLocalTime());
        int days = later.getDayOfMonth() - earlier.getDayOfMonth() - (micros < 0 ? 1 : 0);
        int months = (later.getYear() - earlier.getYear()) * 12
                + later.getMonthValue()
                - earlier.getMonthValue()
                - (days < 0 ? 1 : 0);
        return new Interval(
                months,
                days + (days < 0 ? earlier.toLocalDate().lengthOfMonth() : 0),
                Math.floorMod(micros, Timestamps.MICROS_PER_DAY));
    }

    private static String format(LocalDateTime time, String template) {
        return TEMPLATE.matcher(template).replaceAll(found -> {
            String pattern = found.group(2);
            if (pattern == null && found.group(3) == null) {
                throw unsupported("the template " + quote(template) + " of to_char");
            }
            return Matcher.quoteReplacement(
                    pattern == null ? found.group(3) : field(time, pattern, found.group(1) != null));
        });
    }

    private static String field(LocalDateTime time, String pattern, boolean trimmed) {
        String upper = pattern.toUpperCase(Locale.ROOT);
        String java = switch (upper) {
            case "YYYY", "YY", "DD", "SS" -> upper.toLowerCase(Locale.ROOT);
            case "MONTH" -> "MMMM";
            case "MON" -> "MMM";
            case "DAY" -> "EEEE";
            case "DY" -> "EEE";
            case "HH24" -> "HH";
            case "HH12", "HH" -> "hh";
            case "MI" -> "mm";
            case "MS" -> "SSS";
            case "US" -> "SSSSSS";
            case "AM", "PM" -> "a";
            default -> upper;
        };
        String text = upper.equals("IW")
                ? String.format(Locale.ROOT, "%02d", time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR))
                : DateTimeFormatter.ofPattern(java, Locale.US).format(time).replace("+", "");
        text = pattern.equals(upper)
                ? text.toUpperCase(Locale.ROOT)
                : Character.isLowerCase(pattern.charAt(0)) ? text.toLowerCase(Locale.ROOT) : text;
        return trimmed
                ? (java.startsWith("S") ? text : text.replaceFirst("^0+(?=.)", ""))
                : upper.equals("MONTH") || upper.equals("DAY") ? String.format(Locale.ROOT, "%-9s", text) : text;
    }
}
