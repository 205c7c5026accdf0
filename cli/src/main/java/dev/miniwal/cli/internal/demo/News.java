package dev.miniwal.cli.internal.demo;

import java.util.Arrays;

/** One line from the tellers' process to the one that watches it. */
public record News(Kind kind, String text) {
    public enum Kind {
        /** Classes are loaded, and the engine is about to open the directory. */
        OPENING,
        ACKNOWLEDGED,
        SWITCHED,
        CHECKPOINTED,
        RECYCLED,
        REMOVED,
        /** Anything else that the process printed, such as a warning. */
        OTHER
    }

    static News parse(String line) {
        return Arrays.stream(Kind.values())
                .filter(kind -> line.startsWith(kind + " "))
                .map(kind -> new News(kind, line.substring(line.indexOf(' ') + 1)))
                .findFirst()
                .orElseGet(() -> new News(Kind.OTHER, line));
    }

    /** One write, so that a kill cannot leave half a line. */
    void send() {
        System.out.print(kind + " " + text + "\n");
        System.out.flush();
    }
}
