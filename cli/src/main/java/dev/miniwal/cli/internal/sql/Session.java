package dev.miniwal.cli.internal.sql;

import dev.miniwal.database.spi.Scripts;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.database.sql.PreparedStatement;
import dev.miniwal.database.sql.Result;
import dev.miniwal.database.sql.SqlException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL and backslash commands on one connection, and prints what comes of them. Each method that runs something
 * returns whether it succeeded.
 *
 * <p>Nothing is printed until its statement has finished, so a script may take output as the sign of a commit.
 */
final class Session {
    private static final String HELP = """
            End a statement with a semicolon. These commands need none:
              \\a       pad columns, or stop padding them
              \\t       print rows only, or headers too
              \\x       print each column on a line of its own, or stop
              \\timing  print how long each statement takes, or stop
              \\q       quit
            Things to try:
              select pg_logical_emit_message(true, 'greeting', 'hello');
              select pg_current_wal_lsn(), pg_walfile_name(pg_current_wal_lsn());
              select pg_switch_wal();
              checkpoint;
              select * from pg_ls_waldir();
            """;

    private final Connection connection;
    private final Layout layout;
    private final PrintWriter out;
    private final PrintWriter err;
    private boolean over;

    private record Outcome(Table table, String tag) {}

    Session(Connection connection, Layout layout, PrintWriter out, PrintWriter err) {
        this.connection = connection;
        this.layout = layout;
        this.out = out;
        this.err = err;
        connection.onNotice(notice -> err.println(notice.severity() + ":  " + notice.message()));
    }

    /** Whether the user has quit, or the connection is of no more use. */
    boolean isOver() {
        return over;
    }

    /** Runs statements one by one, as from a file, up to the first error. */
    boolean runEach(String script, @Nullable String file, int firstLine) {
        int line = firstLine;
        int counted = 0;
        for (Map.Entry<Integer, String> piece : Scripts.split(script).entrySet()) {
            line += ErrorReport.countNewlines(script, counted, piece.getKey());
            counted = piece.getKey();
            if (!run(new ErrorReport(piece.getValue(), file, line))) {
                return false;
            }
        }
        return true;
    }

    /** Runs statements as one transaction, unless they say otherwise. That is what {@code psql -c} does. */
    boolean runTogether(String script) {
        return run(new ErrorReport(script, null, 1));
    }

    boolean runBackslash(String line, String place) {
        List<String> words = List.of(line.strip().replaceFirst(";$", "").split("\\s+", 2));
        String choice = words.size() == 2 ? words.get(1).toLowerCase(Locale.ROOT) : "";
        if (!List.of("", "on", "off").contains(choice)) {
            return unknown(line, place);
        }
        switch (words.get(0)) {
            case "\\q" -> over = true;
            case "\\?", "\\h" -> out.print(HELP);
            case "\\a" -> layout.unaligned = !toggle("Padding", !layout.unaligned, choice);
            case "\\t" -> layout.rowsOnly = toggle("Tuples only", layout.rowsOnly, choice);
            case "\\x" -> layout.expanded = toggle("Expanded display", layout.expanded, choice);
            case "\\timing" -> layout.timing = toggle("Timing", layout.timing, choice);
            default -> {
                return unknown(line, place);
            }
        }
        out.flush();
        return true;
    }

    private boolean unknown(String line, String place) {
        err.println(place + "unknown command " + line.strip() + "; \\? lists the commands");
        return false;
    }

    private boolean toggle(String what, boolean was, String choice) {
        boolean now = choice.isEmpty() ? !was : choice.equals("on");
        if (!layout.quiet) {
            out.println(what + (now ? " is on." : " is off."));
        }
        return now;
    }

    private boolean run(ErrorReport source) {
        long startNanos = System.nanoTime();
        List<Outcome> outcomes = new ArrayList<>();
        try {
            execute(source.sql(), outcomes);
        } catch (SqlException e) {
            print(outcomes);
            source.print(e, err);
            over = e.isFatal();
            return false;
        }
        double millis = (System.nanoTime() - startNanos) / 1e6;
        print(outcomes);
        if (layout.timing) {
            out.format(Locale.ROOT, "Time: %.3f ms%n", millis);
        }
        return !out.checkError();
    }

    private void execute(String sql, List<Outcome> outcomes) {
        List<PreparedStatement> statements = connection.prepareScript(sql);
        for (PreparedStatement statement : statements) {
            if (statements.size() > 1) {
                connection.beginImplicit();
            }
            try (Result result = statement.open()) {
                outcomes.add(new Outcome(Table.read(result), result.tag()));
            }
        }
        connection.endImplicit();
    }

    private void print(List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            boolean hasRows = !outcome.table().columns().isEmpty();
            if (hasRows) {
                TablePrinter.print(outcome.table(), layout, out);
            }
            if (!layout.quiet && (!hasRows || outcome.tag().matches("(INSERT|UPDATE|DELETE) .*"))) {
                out.println(outcome.tag());
            }
        }
        out.flush();
    }
}
