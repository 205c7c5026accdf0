package dev.miniwal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.cli.internal.Failures;
import dev.miniwal.cli.internal.crash.CrashTestCommand;
import dev.miniwal.cli.internal.crash.OperationsCommand;
import dev.miniwal.cli.internal.crash.RecordCommand;
import dev.miniwal.cli.internal.crash.RunCommand;
import dev.miniwal.cli.internal.demo.DemoCommand;
import dev.miniwal.cli.internal.directory.ControlDataCommand;
import dev.miniwal.cli.internal.directory.InitCommand;
import dev.miniwal.cli.internal.directory.SalvageCommand;
import dev.miniwal.cli.internal.directory.VerifyCommand;
import dev.miniwal.cli.internal.dump.DumpCommand;
import dev.miniwal.cli.internal.experiment.ExperimentCommand;
import dev.miniwal.cli.internal.homework.GradeCommand;
import dev.miniwal.cli.internal.homework.HomeworkCommand;
import dev.miniwal.cli.internal.serve.LabCommand;
import dev.miniwal.cli.internal.serve.ServeCommand;
import dev.miniwal.cli.internal.sql.SqlCommand;
import dev.miniwal.engine.spi.directory.DataFiles;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The {@code miniwal} command. It exits with 0 when done, 1 when it failed or refused, and 2 on wrong usage. */
@Command(
        name = "miniwal",
        description = "A miniature write-ahead-log engine that works the way PostgreSQL's does.",
        footer = "%nNew here? Try: miniwal demo",
        synopsisSubcommandLabel = "COMMAND")
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InitCommand.class,
            SqlCommand.class,
            ServeCommand.class,
            RunCommand.class,
            LabCommand.class,
            HomeworkCommand.class,
            GradeCommand.class,
            CrashTestCommand.class,
            RecordCommand.class,
            OperationsCommand.class,
            ExperimentCommand.class,
            DumpCommand.class,
            ControlDataCommand.class,
            VerifyCommand.class,
            SalvageCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        System.exit(run(
                new PrintWriter(new StandardOutput(), false, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Runs one command in this JVM and returns its exit status. The engine's own log goes to SLF4J. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        if (Arrays.stream(args).anyMatch(argument -> argument.contains("\uFFFD"))) {
            err.println("miniwal: an argument has characters that this locale cannot read; try LC_ALL=C.UTF-8");
            return ExitCode.SOFTWARE;
        }
        CommandLine commandLine = new CommandLine(new Main());
        commandsFor(args).forEach(commandLine::addSubcommand);
        commandLine
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .registerConverter(Path.class, Main::path)
                .setParameterExceptionHandler(Failures::reportUsage)
                .setExecutionExceptionHandler(Failures::report);
        String release = Objects.toString(Main.class.getPackage().getImplementationVersion(), "(not packaged)");
        commandLine.getCommandSpec().version("miniwal " + release);
        if (args.length == 0) {
            commandLine.usage(err);
            return ExitCode.USAGE;
        }
        int status = execute(commandLine, args);
        // A result that was cut short, by a full disk or a closed pipe, must not pass for a whole one.
        return out.checkError() ? ExitCode.SOFTWARE : status;
    }

    /** Only the one that is named, if one is: describing them all to picocli is a third of a short command's time. */
    private static List<Class<?>> commandsFor(String... args) {
        for (Class<?> command : COMMANDS) {
            if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    private static int execute(CommandLine commandLine, String... args) {
        try {
            return commandLine.execute(args);
        } catch (OutOfMemoryError e) {
            commandLine.getErr().println("miniwal: out of memory; ask for less, or raise -Xmx in JAVA_TOOL_OPTIONS");
            return ExitCode.SOFTWARE;
        }
    }

    /** An unset shell variable must not come to mean the current directory. */
    private static Path path(String text) {
        if (text.isEmpty()) {
            throw new TypeConversionException("the path is empty");
        }
        DataFiles.absolute(Path.of(text));
        return Path.of(text);
    }
}
