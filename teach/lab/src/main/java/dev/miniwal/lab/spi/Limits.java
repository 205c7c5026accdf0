package dev.miniwal.lab.spi;

import java.time.Duration;

/**
 * What keeps one tab from taking the lab down.
 *
 * @param benches how many tabs have a live machine at once
 * @param steps how many steps one machine plays
 * @param stepTime the real time that one step may take
 * @param diskBytes both the size of a machine's files, and all that it may ever write, as its past is kept
 * @param operations how many disk operations it may make, as they are kept too
 */
public record Limits(int benches, int steps, Duration stepTime, long diskBytes, long operations) {
    public static final Limits STANDARD = new Limits(8, 1000, Duration.ofSeconds(10), 256L << 20, 200_000);
}
