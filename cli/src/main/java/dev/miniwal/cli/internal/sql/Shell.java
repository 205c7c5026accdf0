package dev.miniwal.cli.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.database.sql.Connection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The interactive shell: editing over several lines, history, completion, and Ctrl-C to cancel a statement. */
final class Shell {
    private static final String WORDS = """
            alter system begin checkpoint commit from order reset rollback select set show where generate_series
            pg_control_checkpoint pg_current_wal_flush_lsn pg_current_wal_insert_lsn pg_current_wal_lsn
            pg_get_wal_records_info pg_get_wal_stats pg_logical_emit_message pg_ls_waldir pg_reload_conf pg_settings
            pg_stat_checkpointer pg_stat_wal pg_switch_wal pg_wal_lsn_diff pg_walfile_name
            """;

    private final Connection connection;
    private final Session session;
    private final DefaultParser words = new DefaultParser() {
        @Override
        public boolean isDelimiterChar(CharSequence buffer, int at) {
            return !Character.isJavaIdentifierPart(buffer.charAt(at));
        }
    }.escapeChars(new char[0]).quoteChars(new char[0]);

    Shell(Connection connection, Session session) {
        this.connection = connection;
        this.session = session;
    }

    /** Returns false if the shell ended because the database did. */
    boolean run() throws IOException {
        try (Terminal terminal =
                TerminalBuilder.builder().system(true).ffm(false).build()) {
            return run(terminal, Path.of(System.getProperty("user.home"), ".miniwal_history"));
        }
    }

    boolean run(Terminal terminal, Path history) {
        LineReader reader = reader(terminal, history);
        terminal.handle(Terminal.Signal.INT, signal -> connection.cancel());
        PrintStream log = System.err;
        System.setErr(abovePrompt(reader));
        try {
            reader.printAbove("Type \\? for help, and \\q or Ctrl-D to quit.");
            return converse(reader);
        } finally {
            System.setErr(log);
        }
    }

    private boolean converse(LineReader reader) {
        boolean succeeded = true;
        while (!session.isOver()) {
            try {
                LineFeeder feeder = new LineFeeder(session, null);
                succeeded = spelledOut(reader.readLine(prompt())).lines().allMatch(line -> feeder.feed(line + "\n"));
            } catch (UserInterruptException e) {
                // Ctrl-C at the prompt only drops what was typed.
            } catch (EndOfFileException e) {
                return true;
            }
        }
        return succeeded;
    }

    private LineReader reader(Terminal terminal, Path history) {
        List<String> settings = connection.query("select name from pg_settings").stream()
                .map(row -> String.valueOf(row.getString(0)))
                .toList();
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(this::parse)
                .completer(new StringsCompleter((WORDS + String.join(" ", settings)).split("\\s+", -1)))
                .variable(LineReader.HISTORY_FILE, history)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .build();
    }

    private ParsedLine parse(String typed, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !LineFeeder.isWhole(spelledOut(typed))) {
            throw new EOFError(-1, cursor, "the statement goes on");
        }
        return words.parse(typed, cursor, context);
    }

    private static String spelledOut(String typed) {
        return switch (typed.strip().toLowerCase(Locale.ROOT)) {
            case "quit", "quit;", "exit", "exit;" -> "\\q";
            case "help", "help;" -> "\\?";
            default -> typed;
        };
    }

    private String prompt() {
        return switch (connection.status()) {
            case IDLE -> "miniwal=> ";
            case IN_TRANSACTION -> "miniwal=*> ";
            case FAILED -> "miniwal=!> ";
        };
    }

    /** Lets the engine's background threads log without writing over the line being typed. */
    private static PrintStream abovePrompt(LineReader reader) {
        ByteArrayOutputStream line = new ByteArrayOutputStream() {
            @Override
            public synchronized void flush() {
                String text = toString(UTF_8);
                if (text.endsWith("\n")) {
                    reset();
                    reader.printAbove(text);
                }
            }
        };
        return new PrintStream(line, true, UTF_8);
    }
}
