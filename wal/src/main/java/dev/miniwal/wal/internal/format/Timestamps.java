package dev.miniwal.wal.internal.format;

import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Records keep time as microseconds since the year 2000 began. */
public final class Timestamps {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");
    private static final DateTimeFormatter TEXT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Timestamps() {}

    /** The time to the millisecond, which a clock can tell without allocating. */
    public static long now(InstantSource clock) {
        return (clock.millis() - EPOCH.toEpochMilli()) * 1000;
    }

    public static String format(long micros) {
        return TEXT.format(EPOCH.plus(micros, ChronoUnit.MICROS));
    }
}
