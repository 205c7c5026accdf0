package dev.miniwal.cli.internal.sql;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.SetOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.cli.internal.TextFile;
import dev.miniwal.database.Database;
import dev.miniwal.database.sql.Connection;
import dev.miniwal.host.spi.TextFiles;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.simple.SimpleLogger;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql",
        header = "Run SQL, or open a shell.",
        description = {
            "Runs each -c and -f in order, and stops at the first error. With neither, it opens a shell, or reads"
                    + " standard input if that is not a terminal. A missing or empty DIR is initialised."
        },
        abbreviateSynopsis = true,
        sortOptions = false)
public final class SqlCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @ArgGroup(multiplicity = "0..*")
    List<Input> inputs = new ArrayList<>();

    @Mixin
    Layout layout = new Layout();

    @Mixin
    SetOption overrides = new SetOption();

    /** One {@code -c} or one {@code -f}. */
    static final class Input {
        @Option(
                names = {"-c", "--command"},
                paramLabel = "SQL",
                description = "Run statements as one transaction.")
        @Nullable
        String sql;

        @Option(
                names = {"-f", "--file"},
                paramLabel = "FILE",
                description = "Run a file; - is standard input.")
        String file = "-";
    }

    private interface Step {
        boolean run(Session session) throws IOException;
    }

    @Override
    public Integer call() throws IOException {
        // Files are read first, so that a mistyped name neither makes a directory nor leaves the work half done.
        List<Step> steps = new ArrayList<>();
        for (Input input : inputs) {
            steps.add(prepare(input));
        }
        if (layout.quiet) {
            System.setProperty(SimpleLogger.DEFAULT_LOG_LEVEL_KEY, "warn");
        }
        Database.Builder builder = Database.builder(directory.path());
        overrides.values().forEach(builder::set);
        try (Database database = builder.open();
                Connection connection = database.connect()) {
            Session session = new Session(connection, layout, out(), err());
            if (steps.isEmpty()) {
                steps.add(
                        StandardInput.isTerminal()
                                ? typed -> new Shell(connection, typed).run()
                                : SqlCommand::runPiped);
            }
            for (Step step : steps) {
                if (!session.isOver() && !step.run(session)) {
                    return FAILED;
                }
            }
            if (connection.status() != Connection.Status.IDLE) {
                err().println("WARNING:  the last transaction was never committed, so it is rolled back");
            }
            return DONE;
        }
    }

    private static Step prepare(Input input) throws IOException {
        String sql = input.sql;
        if (sql != null) {
            return session -> sql.startsWith("\\") ? session.runBackslash(sql, "") : session.runTogether(sql);
        }
        if (input.file.equals("-")) {
            return SqlCommand::runPiped;
        }
        String script = TextFile.read(Path.of(input.file), "a file of SQL");
        return session -> new LineFeeder(session, input.file).run(new StringReader(script));
    }

    private static boolean runPiped(Session session) throws IOException {
        try {
            // System.in would ask how much is waiting, which not every pipe can tell.
            return new LineFeeder(session, "<stdin>").run(TextFiles.reader(new FileInputStream(FileDescriptor.in)));
        } catch (CharacterCodingException e) {
            throw new Refusal("standard input is not valid UTF-8");
        }
    }
}
