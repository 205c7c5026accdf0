package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.internal.type.Base;
import dev.miniwal.database.internal.type.Casts;
import dev.miniwal.database.internal.type.Interval;
import dev.miniwal.database.internal.type.IntervalParser;
import dev.miniwal.database.internal.type.Style;
import dev.miniwal.database.internal.type.Timestamps;
import dev.miniwal.database.internal.type.Type;
import dev.miniwal.database.sql.SqlException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields of dates, times and intervals: taking one out, and cutting off those below one. */
final class DateFields {
    private static final Set<String> OF_TIME = Set.of("hour", "minute", "second", "millisecond", "microsecond");
    private static final Set<String> OTHERS = Set.of(
            "day",
            "week",
            "month",
            "quarter",
            "year",
            "decade",
            "century",
            "millennium",
            "dow",
            "isodow",
            "doy",
            "isoyear",
            "julian",
            "timezone",
            "timezone_hour",
            "timezone_minute",
            "epoch");

    private DateFields() {}

    static BigDecimal extract(String field, Object value, Type type, ZoneId zone) {
        String unit = IntervalParser.unit(field);
        BigDecimal result;
        if (value instanceof Interval interval) {
            result = ofInterval(unit, interval);
        } else if (unit.equals("epoch")) {
            long number = (Long) value;
            result = type.base() == Base.DATE
                    ? BigDecimal.valueOf(number * 86_400 + Timestamps.EPOCH_SECOND)
                    : BigDecimal.valueOf(number, 6)
                            .add(BigDecimal.valueOf(type.base() == Base.TIME ? 0 : Timestamps.EPOCH_SECOND));
        } else {
            long local = type.base() == Base.TIME
                    ? (Long) value
                    : (Long) requireNonNull(Casts.convert(value, type, Type.TIMESTAMP, Style.in(zone)));
            if (OF_TIME.contains(unit)) {
                result = type.base() == Base.DATE
                        ? null
                        : ofTime(
                                unit,
                                type.base() == Base.TIME ? local : Math.floorMod(local, Timestamps.MICROS_PER_DAY));
            } else if (unit.startsWith("timezone") && type.base() == Base.TIMESTAMPTZ) {
                long seconds = (local - (Long) value) / Timestamps.MICROS_PER_SECOND;
                result = BigDecimal.valueOf(
                        unit.endsWith("hour") ? seconds / 3600 : unit.endsWith("minute") ? seconds / 60 % 60 : seconds);
            } else {
                result = type.base() == Base.TIME
                        ? null
                        : ofDate(unit, Timestamps.toLocal(local).toLocalDate());
            }
        }
        if (result == null) {
            throw badUnit(field, type);
        }
        return result;
    }

    private static SqlException badUnit(String field, Type type) {
        String unit = IntervalParser.unit(field);
        return OF_TIME.contains(unit) || OTHERS.contains(unit)
                ? unsupported("unit " + quote(field) + " for type " + type)
                : INVALID_PARAMETER_VALUE.error("unit " + quote(field) + " not recognized for type " + type);
    }

    private static BigDecimal ofTime(String unit, long micros) {
        long ofMinute = micros % Timestamps.MICROS_PER_MINUTE;
        return switch (unit) {
            case "hour" -> BigDecimal.valueOf(micros / Timestamps.MICROS_PER_HOUR);
            case "minute" -> BigDecimal.valueOf(micros / Timestamps.MICROS_PER_MINUTE % 60);
            default -> BigDecimal.valueOf(ofMinute, unit.equals("second") ? 6 : unit.equals("millisecond") ? 3 : 0);
        };
    }

    private static @Nullable BigDecimal ofDate(String unit, LocalDate date) {
        int number = switch (unit) {
            case "day" -> date.getDayOfMonth();
            case "week" -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "month" -> date.getMonthValue();
            case "quarter" -> date.get(IsoFields.QUARTER_OF_YEAR);
            case "year" -> date.getYear();
            case "isoyear" -> date.get(IsoFields.WEEK_BASED_YEAR);
            case "decade" -> date.getYear() / 10;
            case "century" -> (date.getYear() + 99) / 100;
            case "millennium" -> (date.getYear() + 999) / 1000;
            case "dow" -> date.getDayOfWeek().getValue() % 7;
            case "isodow" -> date.getDayOfWeek().getValue();
            case "doy" -> date.getDayOfYear();
            default -> -1;
        };
        return number < 0 ? null : BigDecimal.valueOf(number);
    }

    /** For the epoch, a year has 365.25 days and a month 30. */
    private static @Nullable BigDecimal ofInterval(String unit, Interval interval) {
        int months = interval.months();
        return switch (unit) {
            case "day" -> BigDecimal.valueOf(interval.days());
            case "week" -> BigDecimal.valueOf(interval.days() / 7);
            case "month" -> BigDecimal.valueOf(months % 12);
            case "quarter" -> BigDecimal.valueOf(months % 12 / 3 + (months < 0 ? -1L : 1L));
            case "year", "decade", "century", "millennium" -> BigDecimal.valueOf(months / monthsIn(unit));
            case "epoch" ->
                BigDecimal.valueOf(interval.micros(), 6)
                        .add(BigDecimal.valueOf(
                                (1461L * (months / 12) + 120L * (months % 12) + 4L * interval.days()) * 21_600));
            default -> OF_TIME.contains(unit) ? ofTime(unit, interval.micros()) : null;
        };
    }

    /** 0 if the unit is no number of months. */
    private static int monthsIn(String unit) {
        return Map.of("month", 1, "quarter", 3, "year", 12, "decade", 120, "century", 1200, "millennium", 12_000)
                .getOrDefault(unit, 0);
    }

    private static long microsIn(String unit) {
        return Map.of(
                        "microsecond",
                        1L,
                        "millisecond",
                        1000L,
                        "second",
                        Timestamps.MICROS_PER_SECOND,
                        "minute",
                        Timestamps.MICROS_PER_MINUTE,
                        "hour",
                        Timestamps.MICROS_PER_HOUR)
                .getOrDefault(unit, Timestamps.MICROS_PER_DAY);
    }

    /** Within a day the zone's offset stays as it was, even where a change of clocks repeats the hour. */
    static long truncate(String field, long micros, ZoneId zone) {
        String unit = IntervalParser.unit(field);
        long local = Timestamps.utcToLocal(micros, zone);
        if (OF_TIME.contains(unit)) {
            return micros - Math.floorMod(local, microsIn(unit));
        }
        LocalDate date = Timestamps.toLocal(local).toLocalDate();
        int months = monthsIn(unit);
        if (unit.equals("week")) {
            date = date.minusDays(date.getDayOfWeek().getValue() - 1L);
        } else if (months > 0) {
            // Centuries begin with their year 1.
            int sinceStart = (date.getYear() - (months > 120 ? 1 : 0)) * 12 + date.getMonthValue() - 1;
            date = date.withDayOfMonth(1).minusMonths(sinceStart % months);
        } else if (!unit.equals("day")) {
            throw badUnit(field, Type.TIMESTAMP);
        }
        return Timestamps.localToUtc(Timestamps.startOf(Timestamps.of(date)), zone);
    }

    static Interval truncate(String field, Interval interval) {
        String unit = IntervalParser.unit(field);
        if (monthsIn(unit) > 0) {
            return new Interval(interval.months() - interval.months() % monthsIn(unit), 0, 0);
        } else if (!OF_TIME.contains(unit) && !unit.equals("day")) {
            throw badUnit(field, Type.of(Base.INTERVAL));
        }
        return new Interval(
                interval.months(),
                interval.days(),
                unit.equals("day") ? 0 : interval.micros() - interval.micros() % microsIn(unit));
    }
}
