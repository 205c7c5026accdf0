package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.SqlState.quote;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;

/** The names of time zones. */
public final class Zones {
    /** In hours east of Greenwich. Within a timestamp, these win over a zone of the same name. */
    private static final Map<String, Integer> ABBREVIATIONS = Map.ofEntries(
            Map.entry("EST", -5),
            Map.entry("EDT", -4),
            Map.entry("CST", -6),
            Map.entry("CDT", -5),
            Map.entry("MST", -7),
            Map.entry("MDT", -6),
            Map.entry("PST", -8),
            Map.entry("PDT", -7),
            Map.entry("HST", -10),
            Map.entry("WET", 0),
            Map.entry("BST", 1),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3),
            Map.entry("MSK", 3),
            Map.entry("JST", 9),
            Map.entry("AEST", 10));

    private Zones() {}

    /**
     * Finds a zone by its name in any letter case, or by PostgreSQL's POSIX form, whose offsets count westwards. Java's
     * three-letter names count too, since the JDBC driver sends whatever its JVM has.
     */
    public static ZoneId named(String name) {
        try {
            if (name.equalsIgnoreCase("UTC") || name.equalsIgnoreCase("Z")) {
                return ZoneOffset.UTC;
            } else if (name.matches("[-+]?\\d\\d?")) {
                return ZoneOffset.ofHours(Integer.parseInt(name));
            } else if (name.matches("(?i)(UTC|GMT)?[-+][\\d:]+")) {
                return ZoneOffset.ofTotalSeconds(
                        -offset(name.replaceFirst("^\\w+", "")).getTotalSeconds());
            }
            return ZoneId.of(
                    ZoneId.getAvailableZoneIds().stream()
                            .filter(name::equalsIgnoreCase)
                            .findAny()
                            .orElse(name.toUpperCase(Locale.ROOT)),
                    ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw INVALID_PARAMETER_VALUE.error("time zone " + quote(name) + " not recognized");
        }
    }

    public static ZoneId abbreviatedOrNamed(String name) {
        Integer hours = ABBREVIATIONS.get(name.toUpperCase(Locale.ROOT));
        return hours != null ? ZoneOffset.ofHours(hours) : named(name);
    }

    /** An offset as ISO 8601 has it, eastwards. */
    static ZoneOffset offset(String text) {
        return ZoneOffset.of(text.replaceFirst("^([-+])(\\d:)", "$10$2"));
    }
}
