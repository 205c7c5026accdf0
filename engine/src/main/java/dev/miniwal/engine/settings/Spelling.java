package dev.miniwal.engine.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Guesses which known word a mistyped one was meant to be. */
final class Spelling {
    private Spelling() {}

    /** A question that offers the nearest word, unless more than a third of what was written would have to change. */
    static Optional<String> suggest(String written, Collection<String> known) {
        return known.stream()
                .filter(word -> word.startsWith(written + "_") || edits(written, word) <= (written.length() + 2) / 3)
                .min(Comparator.comparingInt(word -> edits(written, word)))
                .map(word -> "Did you mean \"" + word + "\"?");
    }

    /** Levenshtein's distance, one row of the table at a time. */
    private static int edits(String from, String to) {
        int[] above = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] row = new int[above.length];
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replace = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replace, Math.min(row[j], above[j + 1]) + 1);
            }
            above = row;
        }
        return above[to.length()];
    }
}
