package dev.miniwal.cli.internal.sql;

import dev.miniwal.database.spi.Scripts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers lines, from a file, a pipe or a keyboard, and runs each statement as soon as it is whole. */
final class LineFeeder {
    /** Only such a line is worth reading all that is pending again for. */
    private static final Pattern MAY_END_A_STATEMENT = Pattern.compile(";\\s*+(--|/\\*|\\z)");

    private final Session session;
    private final @Nullable String file;
    private final StringBuilder pending = new StringBuilder();
    private int lineNumber;
    private int firstPendingLine = 1;

    /** {@code file} is null for typed lines, whose numbers would tell the user nothing. */
    LineFeeder(Session session, @Nullable String file) {
        this.session = session;
        this.file = file;
    }

    /** Whether typed lines leave no statement unfinished, or end by quitting. */
    static boolean isWhole(String typed) {
        StringBuilder sql = new StringBuilder();
        for (String line : typed.lines().toList()) {
            if (!isCommand(line, sql)) {
                sql.append(line).append('\n');
            } else if (line.strip().equals("\\q")) {
                return true;
            }
        }
        return Scripts.isComplete(sql.toString());
    }

    /** A backslash is only text inside a quote or a comment, which is also where a semicolon would end nothing. */
    private static boolean isCommand(String line, CharSequence before) {
        return line.stripLeading().startsWith("\\") && Scripts.isComplete(before + ";");
    }

    /** Runs all of a script, each statement as soon as it has arrived, up to the first that fails. */
    boolean run(Reader script) throws IOException {
        BufferedReader in = new BufferedReader(script);
        while (!session.isOver() && peek(in) >= 0) {
            if (!feed(readLine(in))) {
                return false;
            }
        }
        return finish();
    }

    /** A line keeps its end, since inside quotes that is part of a value. */
    private static String readLine(BufferedReader in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.append((char) next);
            if (next == '\n' || (next == '\r' && peek(in) != '\n')) {
                break;
            }
        }
        return line.toString();
    }

    private static int peek(BufferedReader in) throws IOException {
        in.mark(1);
        int next = in.read();
        in.reset();
        return next;
    }

    /** Takes a line with its end. Returns false if it completed something that then failed. */
    boolean feed(String line) {
        lineNumber++;
        if (isCommand(line, pending)) {
            pending.append('\n');
            return session.runBackslash(line, file == null ? "" : file + ":" + lineNumber + ": ");
        }
        pending.append(line);
        boolean whole = MAY_END_A_STATEMENT.matcher(line).find() && Scripts.isComplete(pending.toString());
        return !whole || finish();
    }

    /** Runs what is left, since a last statement needs no semicolon. */
    private boolean finish() {
        String script = pending.toString();
        int firstLine = file == null ? 1 : firstPendingLine;
        pending.setLength(0);
        firstPendingLine = lineNumber + 1;
        return session.runEach(script, file, firstLine);
    }
}
