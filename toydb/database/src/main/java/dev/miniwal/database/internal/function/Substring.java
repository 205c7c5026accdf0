package dev.miniwal.database.internal.function;

import dev.miniwal.database.internal.type.Footprint;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds a string in others by the method of Knuth, Morris and Pratt. {@link String#indexOf} can take the product of the two
 * lengths, in one step that neither a cancel nor the garbage collector can interrupt.
 */
final class Substring {
    private static final int PIECE_BYTES = 48;

    private final String part;
    /** For each start of the part, the length of the longest shorter start that it ends in. */
    private final int[] borders;

    Substring(String part) {
        this.part = part;
        this.borders = new int[part.length() + 1];
        for (int i = 1; i < part.length(); i++) {
            borders[i + 1] = advance(borders[i], part.charAt(i));
        }
    }

    private int advance(int matched, char next) {
        int length = matched;
        while (length > 0 && part.charAt(length) != next) {
            length = borders[length];
        }
        return part.charAt(length) == next ? length + 1 : 0;
    }

    /** Its first index from one on, or -1. */
    int in(String text, int from) {
        int matched = 0;
        int at = from;
        for (; at < text.length() && matched < part.length(); at++) {
            matched = advance(matched, text.charAt(at));
        }
        return matched == part.length() ? at - matched : -1;
    }

    /** What lies before, between and after its occurrences. The empty string occurs nowhere. */
    List<String> split(String text) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int found = part.isEmpty() ? -1 : in(text, 0); found >= 0; found = in(text, start)) {
            pieces.add(text.substring(start, found));
            bytes = Footprint.checkLength(bytes + (found == start ? Integer.BYTES : PIECE_BYTES / 2));
            start = found + part.length();
        }
        pieces.add(text.substring(start));
        return pieces;
    }
}
