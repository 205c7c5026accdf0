package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATETIME_FIELD_OVERFLOW;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Timestamps as microseconds since 2000, dates as days since then, and times as microseconds since midnight. They start
 * with the year 1, and there is no infinity.
 */
public final class Timestamps {
    public static final long MICROS_PER_SECOND = 1_000_000;
    public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
    public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
    public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;
    public static final long EPOCH_SECOND = 946_684_800;
    static final int DIGITS = 6;

    private static final long EPOCH_DAY = EPOCH_SECOND / 86_400;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay() - EPOCH_DAY;
    private static final long LAST_DAY = LocalDate.of(294_276, 12, 31).toEpochDay() - EPOCH_DAY;

    private Timestamps() {}

    public static long of(Instant instant) {
        return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    }

    public static long of(LocalDateTime time) {
        return startOf(of(time.toLocalDate())) + of(time.toLocalTime());
    }

    public static long of(LocalDate date) {
        return checkedDay(date.toEpochDay() - EPOCH_DAY);
    }

    static long of(LocalTime time) {
        return (time.toNanoOfDay() + 500) / 1000;
    }

    public static long checkedDay(long day) {
        if (day < FIRST_DAY || day > LAST_DAY) {
            throw DATETIME_FIELD_OVERFLOW.error("date or timestamp out of range: years run from 1 to 294276");
        }
        return day;
    }

    public static long checked(long micros) {
        checkedDay(Math.floorDiv(micros, MICROS_PER_DAY));
        return micros;
    }

    public static long startOf(long day) {
        return day * MICROS_PER_DAY;
    }

    public static LocalDate toDate(long day) {
        return LocalDate.ofEpochDay(day + EPOCH_DAY);
    }

    public static LocalDateTime toLocal(long micros) {
        return LocalDateTime.ofInstant(toInstant(micros), ZoneOffset.UTC);
    }

    public static Instant toInstant(long micros) {
        return Instant.ofEpochSecond(
                EPOCH_SECOND + Math.floorDiv(micros, MICROS_PER_SECOND),
                Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    /** A time that a change of clocks skips or repeats is read, as in PostgreSQL, as standard time. */
    public static long localToUtc(long micros, ZoneId zone) {
        return of(toLocal(micros).atZone(zone).withLaterOffsetAtOverlap().toInstant());
    }

    public static long utcToLocal(long micros, ZoneId zone) {
        return of(LocalDateTime.ofInstant(toInstant(micros), zone));
    }

    /** Months and days are added on the calendar of the zone, and then the time. */
    public static long plus(long micros, Interval interval, ZoneId zone) {
        long sum = micros;
        if (interval.months() != 0) {
            sum = localToUtc(of(toLocal(utcToLocal(sum, zone)).plusMonths(interval.months())), zone);
        }
        if (interval.days() != 0) {
            sum = localToUtc(of(toLocal(utcToLocal(sum, zone)).plusDays(interval.days())), zone);
        }
        long total = sum + interval.micros();
        boolean overflowed = ((sum ^ total) & (interval.micros() ^ total)) < 0;
        return checked(overflowed ? Long.MAX_VALUE : total);
    }

    static long round(long micros, int digits) {
        long unit = BigInteger.TEN.pow(DIGITS - digits).longValue();
        return Long.signum(micros) * ((Math.abs(micros) + unit / 2) / unit * unit);
    }

    static String formatDate(long day) {
        return toDate(day).toString().replace("+", "");
    }

    /** Leaves out the sign. The hours may be more than a day's. */
    static String formatTime(long micros) {
        long seconds = Math.abs(micros / MICROS_PER_SECOND);
        StringBuilder text = new StringBuilder();
        for (long field : new long[] {seconds / 3600, seconds / 60 % 60, seconds % 60}) {
            text.append(text.isEmpty() ? "" : ":").append(field < 10 ? "0" : "").append(field);
        }
        long rest = Math.abs(micros % MICROS_PER_SECOND);
        text.append(rest == 0 ? "" : ".");
        for (long unit = MICROS_PER_SECOND / 10; rest > 0; rest %= unit, unit /= 10) {
            text.append(rest / unit);
        }
        return text.toString();
    }

    static String format(long micros) {
        return formatDate(Math.floorDiv(micros, MICROS_PER_DAY)) + " "
                + formatTime(Math.floorMod(micros, MICROS_PER_DAY));
    }

    static String format(long micros, ZoneId zone) {
        ZoneOffset offset = zone.getRules().getOffset(toInstant(micros));
        String suffix = offset.getTotalSeconds() == 0 ? "+00" : offset.getId();
        return format(micros + offset.getTotalSeconds() * MICROS_PER_SECOND)
                + (offset.getTotalSeconds() % 3600 == 0 ? suffix.substring(0, 3) : suffix);
    }
}
