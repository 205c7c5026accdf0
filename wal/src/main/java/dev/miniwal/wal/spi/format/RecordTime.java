package dev.miniwal.wal.spi.format;

import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * Records keep time as microseconds since the year 2000 began.
 *
 * <p>That is PostgreSQL's {@code TimestampTz}.
 */
public final class RecordTime {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");
    private static final DateTimeFormatter TEXT = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private RecordTime() {}

    public static long now(InstantSource clock) {
        Instant now = clock.instant();
        return TimeUnit.SECONDS.toMicros(now.getEpochSecond() - EPOCH.getEpochSecond()) + now.getNano() / 1000;
    }

    public static Instant toInstant(long micros) {
        return EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    public static String format(long micros) {
        return TEXT.format(toInstant(micros));
    }
}
