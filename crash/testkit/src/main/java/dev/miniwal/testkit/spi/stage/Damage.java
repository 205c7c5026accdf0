package dev.miniwal.testkit.spi.stage;

import java.nio.file.Path;

/** The bytes of a file that a step has flipped, zeroed or taken away. */
public record Damage(Path file, long from, long to) {
    public static final long TO_THE_END = 1L << 30;
}
