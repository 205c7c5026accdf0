package dev.miniwal.database.spi;

import dev.miniwal.database.internal.syntax.Script;
import java.util.LinkedHashMap;
import java.util.Map;

/** Finds where statements begin and end, for a shell. It accepts any text and checks no grammar. */
public final class Scripts {
    private Scripts() {}

    /** Whether the text leaves no statement, quote or comment unfinished. */
    public static boolean isComplete(String script) {
        return Script.isComplete(script);
    }

    /** The text of each statement, in order, by the index of its first character in the script. */
    public static Map<Integer, String> split(String script) {
        Map<Integer, String> statements = new LinkedHashMap<>();
        Script.split(script).forEach(piece -> statements.put(piece.offset(), piece.sql()));
        return statements;
    }
}
