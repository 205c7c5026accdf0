package dev.miniwal.cli.internal.sql;

import dev.miniwal.database.sql.SqlException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/**
 * Tells where in some SQL an error is, with a caret under the place.
 *
 * @param file where the SQL came from, or null if it was typed
 * @param firstLine the line of the file on which the SQL starts
 */
record ErrorReport(String sql, @Nullable String file, int firstLine) {
    private static final int CONTEXT_CHARACTERS = 60;

    static int countNewlines(String text, int from, int to) {
        return (int) text.substring(from, to).chars().filter(c -> c == '\n').count();
    }

    void print(SqlException error, PrintWriter err) {
        int characters = Math.min(error.position().orElse(1) - 1, sql.codePointCount(0, sql.length()));
        int at = sql.offsetByCodePoints(0, characters);
        int line = firstLine + countNewlines(sql, 0, at);
        String place = file == null ? "" : file + ":" + line + ": ";
        err.println(place + (error.isFatal() ? "FATAL:  " : "ERROR:  ") + error.getMessage());
        if (error.position().isPresent()) {
            String before = "LINE " + line + ": " + textBefore(at);
            err.println((before + textFrom(at)).replace('\t', ' '));
            err.println(" ".repeat(Cell.width(before.replace('\t', ' '))) + "^");
        }
        error.detail().ifPresent(detail -> err.println("DETAIL:  " + detail));
        error.hint().ifPresent(hint -> err.println("HINT:  " + hint));
    }

    private String textBefore(int at) {
        String text = sql.substring(sql.lastIndexOf('\n', at - 1) + 1, at);
        return text.length() > CONTEXT_CHARACTERS ? "..." + text.substring(text.length() - CONTEXT_CHARACTERS) : text;
    }

    private String textFrom(int at) {
        String text = sql.substring(at).lines().findFirst().orElse("");
        return text.length() > CONTEXT_CHARACTERS ? text.substring(0, CONTEXT_CHARACTERS) + "..." : text;
    }
}
