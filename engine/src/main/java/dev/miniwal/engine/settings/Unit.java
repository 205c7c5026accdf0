package dev.miniwal.engine.settings;

import dev.miniwal.engine.settings.SettingException.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a bare number counts. {@code Unit.BYTES.parse("256MB")} reads a size as a settings file would. */
public enum Unit {
    /** A plain count, which takes no suffix. */
    NONE("", 1),
    BYTES("B", 1),
    KILOBYTES("kB", 1L << 10),
    PAGES("8kB", 8L << 10),
    MEGABYTES("MB", 1L << 20),
    GIGABYTES("GB", 1L << 30),
    TERABYTES("TB", 1L << 40),
    MICROSECONDS("us", 1),
    MILLISECONDS("ms", 1_000),
    SECONDS("s", 1_000_000),
    MINUTES("min", 60_000_000),
    HOURS("h", 3_600_000_000L),
    DAYS("d", 86_400_000_000L);

    private static final List<Unit> SIZES = List.of(BYTES, KILOBYTES, MEGABYTES, GIGABYTES, TERABYTES);
    private static final List<Unit> TIMES = List.of(MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS);
    private static final Pattern AMOUNT = Pattern.compile("(?<sign>[+-]?)"
            + "(?:0[xX](?<hex>\\p{XDigit}+)|(?<decimal>(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d{1,3})?))"
            + "\\s*(?<suffix>\\p{L}*)");

    private final String symbol;
    private final long scale;

    Unit(String symbol, long scale) {
        this.symbol = symbol;
        this.scale = scale;
    }

    /** As {@code pg_settings} spells it. */
    public String symbol() {
        return symbol;
    }

    /**
     * Reads a number with an optional suffix, and rounds it to a whole count of this unit. As in PostgreSQL, {@code 0x}
     * starts a hexadecimal number, {@code 0} an octal one, and the letter case of a suffix matters.
     *
     * @throws SettingException if the text is no such amount
     */
    public long parse(String text) {
        Matcher parts = AMOUNT.matcher(text.strip());
        if (!parts.matches()) {
            throw new SettingException(Kind.BAD_VALUE, '"' + text + "\" is not a number", validSuffixes());
        }
        BigDecimal amount = number(parts, text);
        if (!parts.group("suffix").isEmpty()) {
            amount = convert(amount, suffix(parts, text));
        }
        BigInteger whole = amount.setScale(0, RoundingMode.HALF_EVEN).toBigInteger();
        if (whole.bitLength() >= Long.SIZE) {
            throw new SettingException(Kind.BAD_VALUE, '"' + text + "\" is too large", null);
        }
        return parts.group("sign").equals("-") ? -whole.longValue() : whole.longValue();
    }

    /** Writes a count of this unit with the largest suffix that loses nothing, as {@code SHOW} does. */
    public String format(long count) {
        String text = Long.toString(count);
        for (Unit suffix : suffixes()) {
            if (count > 0 && count * scale % suffix.scale == 0) {
                text = count * scale / suffix.scale + suffix.symbol;
            }
        }
        return text;
    }

    /** Bytes or microseconds in one of this unit. */
    long scale() {
        return scale;
    }

    boolean isSize() {
        return this == PAGES || SIZES.contains(this);
    }

    boolean isTime() {
        return TIMES.contains(this);
    }

    private List<Unit> suffixes() {
        if (isSize()) {
            return SIZES;
        }
        return isTime() ? TIMES : List.of();
    }

    private static BigDecimal number(Matcher parts, String text) {
        String decimal = parts.group("decimal");
        if (decimal == null) {
            return new BigDecimal(new BigInteger(parts.group("hex"), 16));
        }
        if (decimal.matches("0[0-7]+")) {
            return new BigDecimal(new BigInteger(decimal, 8));
        }
        if (decimal.matches("0\\d+")) {
            throw new SettingException(
                    Kind.BAD_VALUE, '"' + text + "\" is not a number", "A leading zero makes a number octal.");
        }
        return new BigDecimal(decimal);
    }

    /** A fraction is first rounded to the next smaller suffix, so that 30.1GB is a whole number of megabytes. */
    private BigDecimal convert(BigDecimal amount, Unit suffix) {
        Unit smaller = suffixes().get(Math.max(0, suffixes().indexOf(suffix) - 1));
        BigDecimal exact = amount.multiply(BigDecimal.valueOf(suffix.scale));
        BigDecimal rounded =
                smaller == suffix ? exact : smaller.count(exact).multiply(BigDecimal.valueOf(smaller.scale));
        return count(rounded);
    }

    private BigDecimal count(BigDecimal bytesOrMicros) {
        return bytesOrMicros.divide(BigDecimal.valueOf(scale), 0, RoundingMode.HALF_EVEN);
    }

    private Unit suffix(Matcher parts, String text) {
        String written = parts.group("suffix");
        String hint = validSuffixes();
        for (Unit suffix : suffixes()) {
            if (suffix.symbol.equals(written)) {
                return suffix;
            }
            if (suffix.isMeantBy(written.toLowerCase(Locale.ROOT))) {
                String number = text.strip().substring(0, parts.start("suffix")).strip();
                hint = "Did you mean \"" + number + suffix.symbol + "\"? " + validSuffixes();
            }
        }
        throw new SettingException(Kind.BAD_VALUE, "unknown unit \"" + written + "\" in \"" + text + '"', hint);
    }

    /** Recognises "mb", "M", "MiB" and "megabytes" as tries at "MB". */
    private boolean isMeantBy(String written) {
        String lowerSymbol = symbol.toLowerCase(Locale.ROOT);
        return lowerSymbol.equals(written.replace("ib", "b"))
                || name().toLowerCase(Locale.ROOT).startsWith(written);
    }

    private String validSuffixes() {
        if (this == NONE) {
            return "Write a whole number, with no unit.";
        }
        return suffixes().stream().map(Unit::symbol).collect(Collectors.joining(", ", "The units are ", "."));
    }
}
