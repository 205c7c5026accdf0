package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.DATETIME_FIELD_OVERFLOW;
import static dev.miniwal.database.internal.SqlState.INVALID_DATETIME_FORMAT;
import static dev.miniwal.database.internal.SqlState.quote;
import static dev.miniwal.database.internal.SqlState.unsupported;
import static java.util.Objects.requireNonNull;

import dev.miniwal.database.sql.SqlException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date, a time or both as people write them: {@code 2021-01-08 16:05}, {@code 2021/1/8}, {@code Jan 8, 2021 4:05 pm}. */
final class DateParser {
    private static final int MAX_LENGTH = 128;
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
    private static final String MONTH =
            "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    private static final String FIELD = "(?:\\d{1,6}+|" + MONTH + ")";
    private static final Pattern FORM = Pattern.compile("(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+[, ]++)?"
            + "(?:(?<compact>\\d{8}|\\d{6})|(?<a>F)(?:[-/.]|[, ]++)(?<b>F)(?:[-/.]|[, ]++)(?<c>F)|(?<word>today|tomorrow|yesterday|epoch))?"
                    .replace("F", FIELD)
            + "(?:(?:t|[, ]++|^)(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?<fraction>\\.\\d*+)?)? *+(?<half>[ap]m)?+)?"
            + " *+(?<zone>[-+][\\d:]++|[a-z][\\w/+-]*+)?");
    private static final Pattern OTHER_FORMS = Pattern.compile(
            "[-+]?infinity|allballs|.*\\d ?bc|j\\d+|\\d{4}[-.]\\d{3}|\\d{4}|\\d{6}(?:\\d\\d)?(?:[ t]\\d{4,6}.*)?|.*"
                    + MONTH + ".*\\d{4}.*");

    private final String literal;
    private final Type type;
    private final Style style;
    private final String text;
    private final Matcher form;

    private DateParser(String literal, Type type, Style style) {
        this.literal = literal;
        this.type = type;
        this.style = style;
        this.text = literal.length() > MAX_LENGTH ? "" : literal.toLowerCase(Locale.ROOT);
        this.form = FORM.matcher(text);
    }

    static Object parse(String literal, Type type, Style style) {
        if (literal.equalsIgnoreCase("now")) {
            return requireNonNull(
                    Casts.convert(Timestamps.of(style.transactionStart()), Type.of(Base.TIMESTAMPTZ), type, style));
        }
        try {
            return new DateParser(literal, type, style).value();
        } catch (DateTimeException e) {
            throw DATETIME_FIELD_OVERFLOW.error("date/time field value out of range: " + quote(literal));
        }
    }

    private long value() {
        if (!form.matches()
                || "bc".equals(form.group("zone"))
                || (type.base() == Base.TIME ? !has("hour") : !(has("compact") || has("a") || has("word")))) {
            throw OTHER_FORMS.matcher(text).matches()
                    ? unsupported("a date or time such as " + quote(literal))
                    : invalid();
        }
        long time = timeOfDay();
        ZoneId zone = zone();
        return switch (type.base()) {
            case TIME -> time;
            case DATE -> day();
            case TIMESTAMP -> Timestamps.checked(Timestamps.startOf(day()) + time);
            default -> Timestamps.localToUtc(Timestamps.startOf(day()) + time, zone != null ? zone : style.zone());
        };
    }

    private @Nullable ZoneId zone() {
        String zone = form.group("zone");
        if (zone == null) {
            return "epoch".equals(form.group("word")) ? ZoneOffset.UTC : null;
        }
        try {
            return Character.isLetter(zone.charAt(0)) ? Zones.abbreviatedOrNamed(zone) : Zones.offset(zone);
        } catch (SqlException unknown) {
            throw zone.contains("/") ? unknown : invalid();
        }
    }

    private long day() {
        if (has("word")) {
            String word = form.group("word");
            return Timestamps.of(
                    word.equals("epoch")
                            ? LocalDate.EPOCH
                            : LocalDate.ofInstant(style.transactionStart(), style.zone())
                                    .plusDays(List.of("yesterday", "today", "tomorrow")
                                                    .indexOf(word)
                                            - 1L));
        } else if (has("compact")) {
            String digits = form.group("compact");
            int month = digits.length() - 4;
            return day(digits.substring(0, month), digits.substring(month, month + 2), digits.substring(month + 2));
        }
        List<String> fields = new ArrayList<>(List.of(form.group("a"), form.group("b"), form.group("c")));
        Optional<String> named = fields.stream()
                .filter(field -> Character.isLetter(field.charAt(0)))
                .findFirst();
        named.ifPresent(fields::remove);
        if (fields.stream().anyMatch(field -> Character.isLetter(field.charAt(0)))) {
            throw invalid();
        }
        String order = fields.get(0).length() > 2
                ? "YMD"
                : named.isPresent() && fields.get(1).length() > 2 ? "MDY" : style.dateOrder();
        named.ifPresent(name ->
                fields.add(order.indexOf('M'), Integer.toString(MONTHS.indexOf(name.substring(0, 3)) + 1)));
        return day(fields.get(order.indexOf('Y')), fields.get(order.indexOf('M')), fields.get(order.indexOf('D')));
    }

    /** A year of two digits is from 1970 to 2069. */
    private static long day(String year, String month, String day) {
        int number = Integer.parseInt(year);
        int century = year.length() > 2 ? 0 : number < 70 ? 2000 : 1900;
        return Timestamps.of(LocalDate.of(century + number, Integer.parseInt(month), Integer.parseInt(day)));
    }

    private long timeOfDay() {
        int hour = has("half") ? field("hour") % 12 + (form.group("half").equals("pm") ? 12 : 0) : field("hour");
        long fraction = has("fraction")
                ? (long) Math.rint(Double.parseDouble("0" + form.group("fraction")) * Timestamps.MICROS_PER_SECOND)
                : 0;
        long micros = ((hour * 60L + field("minute")) * 60 + field("second")) * Timestamps.MICROS_PER_SECOND + fraction;
        if ((has("half") && field("hour") > 12)
                || field("minute") > 59
                || field("second") > 60
                || micros > Timestamps.MICROS_PER_DAY) {
            throw new DateTimeException("no such time of day");
        }
        return micros;
    }

    private boolean has(String group) {
        return form.group(group) != null;
    }

    private int field(String group) {
        return has(group) ? Integer.parseInt(form.group(group)) : 0;
    }

    private SqlException invalid() {
        return INVALID_DATETIME_FORMAT.error("invalid input syntax for type " + type + ": " + quote(literal));
    }
}
