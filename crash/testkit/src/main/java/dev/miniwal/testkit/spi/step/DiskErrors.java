package dev.miniwal.testkit.spi.step;

import java.util.regex.Pattern;

/**
 * The simulated disk says in its errors which operation and source line a fault struck. A step prints them without
 * that, since the scenario already says so, and an expectation must not move with the engine's code.
 */
final class DiskErrors {
    private static final Pattern INJECTED = Pattern.compile(" \\(injected at #[^()]*(\\([^()]*\\))?\\)");
    private static final Pattern DOWN =
            Pattern.compile("the disk is down after the (power cut|kill).*?, until SimDisk\\.restart\\(\\)");

    private DiskErrors() {}

    static String shorten(String text) {
        return DOWN.matcher(INJECTED.matcher(text).replaceAll("")).replaceAll("$1");
    }
}
