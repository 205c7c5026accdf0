package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATETIME_FIELD_OVERFLOW;
import static dev.miniwal.database.internal.SqlState.INVALID_DATETIME_FORMAT;
import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;

import dev.miniwal.database.sql.SqlType;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Timestamps as microseconds since 2000, in ISO 8601 text only, from the year 1 on and with no infinity. */
public final class Timestamps {
    static final int DIGITS = 6;

    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long EPOCH_SECOND = 946_684_800;
    private static final int MAX_YEAR = 294_276;
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4,6})-(\\d\\d?)-(\\d\\d?)(?:(?:T| ++)(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(\\.\\d*+)?)?)? *+([-+][\\d:]++|[A-Za-z][\\w/+-]*+)?");
    private static final Pattern OTHER_FORMS = Pattern.compile(
            "(?i)[-+]?infinity|now|today|tomorrow|yesterday|epoch|.* bc|.* [ap]m|(?:\\d{6}|\\d{8})(?:[ t].*)?|\\d++/\\d++/\\d.*"
                    + "|.*\\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*");

    private Timestamps() {}

    public static long of(Instant instant) {
        return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    }

    static long of(LocalDateTime time) {
        if (time.getYear() < 1 || time.getYear() > MAX_YEAR) {
            throw DATETIME_FIELD_OVERFLOW.error("timestamp out of range: " + time);
        }
        return (time.toEpochSecond(ZoneOffset.UTC) - EPOCH_SECOND) * MICROS_PER_SECOND
                + (time.get(ChronoField.NANO_OF_SECOND) + 500) / 1000;
    }

    static LocalDateTime toLocal(long micros) {
        return LocalDateTime.ofInstant(toInstant(micros), ZoneOffset.UTC);
    }

    static Instant toInstant(long micros) {
        return Instant.ofEpochSecond(
                EPOCH_SECOND + Math.floorDiv(micros, MICROS_PER_SECOND),
                Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    /** A time that a change of clocks skips or repeats is read, as in PostgreSQL, as standard time. */
    static long localToUtc(long micros, ZoneId zone) {
        return of(toLocal(micros).atZone(zone).withLaterOffsetAtOverlap().toInstant());
    }

    public static long utcToLocal(long micros, ZoneId zone) {
        return of(LocalDateTime.ofInstant(toInstant(micros), zone));
    }

    static long round(long micros, int digits) {
        long unit = BigInteger.TEN.pow(DIGITS - digits).longValue();
        return Long.signum(micros) * ((Math.abs(micros) + unit / 2) / unit * unit);
    }

    /** Finds a zone by its name in any letter case, or by PostgreSQL's POSIX form, whose offsets count westwards. */
    public static ZoneId zone(String name) {
        try {
            if (name.equalsIgnoreCase("UTC") || name.equalsIgnoreCase("Z")) {
                return ZoneOffset.UTC;
            } else if (name.matches("[-+]?\\d\\d?")) {
                return ZoneOffset.ofHours(Integer.parseInt(name));
            } else if (name.matches("(?i)(UTC|GMT)?[-+][\\d:]+")) {
                return ZoneOffset.ofTotalSeconds(
                        -offset(name.replaceFirst("^\\w+", "")).getTotalSeconds());
            }
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findAny()
                    .orElse(name));
        } catch (DateTimeException e) {
            throw INVALID_PARAMETER_VALUE.error("time zone " + quote(name) + " not recognized");
        }
    }

    private static ZoneOffset offset(String text) {
        return ZoneOffset.of(text.replaceFirst("^([-+])(\\d:)", "$10$2"));
    }

    static long parse(String text, SqlType type, ZoneId sessionZone) {
        Matcher iso = ISO.matcher(text);
        if (!iso.matches() || "BC".equalsIgnoreCase(iso.group(8)) || text.matches("(?i).*[ \\d][ap]m")) {
            throw OTHER_FORMS.matcher(text).matches()
                    ? unsupported("a timestamp that is not in ISO 8601 form, such as " + quote(text) + ",")
                    : INVALID_DATETIME_FORMAT.error("invalid input syntax for type " + type + ": " + quote(text));
        }
        try {
            long local =
                    of(LocalDate.of(field(iso, 1), field(iso, 2), field(iso, 3)).atStartOfDay()) + timeOfDay(iso);
            String zone = iso.group(8);
            ZoneId given = zone == null ? sessionZone : Character.isLetter(zone.charAt(0)) ? zone(zone) : offset(zone);
            return type == SqlType.TIMESTAMP ? local : localToUtc(local, given);
        } catch (DateTimeException e) {
            throw DATETIME_FIELD_OVERFLOW.error("date/time field value out of range: " + quote(text));
        }
    }

    private static long timeOfDay(Matcher iso) {
        long fraction =
                iso.group(7) == null ? 0 : (long) Math.rint(Double.parseDouble("0" + iso.group(7)) * MICROS_PER_SECOND);
        long micros = ((field(iso, 4) * 60L + field(iso, 5)) * 60 + field(iso, 6)) * MICROS_PER_SECOND + fraction;
        if (field(iso, 5) > 59 || field(iso, 6) > 60 || micros > 24 * 3600 * MICROS_PER_SECOND) {
            throw new DateTimeException("no such time of day");
        }
        return micros;
    }

    private static int field(Matcher iso, int group) {
        return iso.group(group) == null ? 0 : Integer.parseInt(iso.group(group));
    }

    static String format(long micros) {
        LocalDateTime time = toLocal(micros);
        String date = time.toLocalDate().toString().replace("+", "");
        return date + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    static String format(long micros, ZoneId zone) {
        ZoneOffset offset = zone.getRules().getOffset(toInstant(micros));
        String suffix = offset.getTotalSeconds() == 0 ? "+00" : offset.getId();
        return format(micros + offset.getTotalSeconds() * MICROS_PER_SECOND)
                + (offset.getTotalSeconds() % 3600 == 0 ? suffix.substring(0, 3) : suffix);
    }
}
