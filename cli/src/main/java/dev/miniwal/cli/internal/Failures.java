package dev.miniwal.cli.internal;

import dev.miniwal.database.sql.SqlException;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.spi.DataDirectories;
import dev.miniwal.recorder.model.RecordingException;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.WalException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells a failure in one message. Only a fault in miniwal itself gets a stack trace. */
public final class Failures {
    private Failures() {}

    public static int reportUsage(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        if (mistake.getCause() instanceof WalException refusal) {
            err.println(name(command) + ": " + refusal.getMessage());
            return ExitCode.SOFTWARE;
        }
        err.println(name(command) + ": " + mistake.getMessage());
        UnmatchedArgumentException.printSuggestions(mistake, err);
        err.println("Try \"" + name(command) + " --help\".");
        return ExitCode.USAGE;
    }

    public static int report(Exception failure, CommandLine command, ParseResult parsed) {
        PrintWriter err = command.getErr();
        command.getOut().flush();
        err.print(name(command) + ": ");
        if (failure instanceof Refusal
                || failure instanceof RecordingException
                || failure instanceof WalException
                || failure instanceof SettingException) {
            err.println(failure.getMessage());
        } else if (failure instanceof SqlException sql) {
            err.println(sql.getMessage());
            sql.detail().ifPresent(err::println);
            sql.hint().ifPresent(err::println);
        } else if (failure instanceof FileSystemException file) {
            err.println(new DiskException("use", Path.of(String.valueOf(file.getFile())), file).getMessage());
        } else {
            failure.printStackTrace(err);
        }
        if (isDamage(failure)) {
            Path directory = command.getParseResult().matchedOptionValue("-D", null);
            err.println(
                    directory != null && DataDirectories.recoversFromArchive(directory)
                            ? "Put a sound copy of that segment into the archive, or set a recovery target before it."
                            : "Nothing was changed. \"miniwal salvage -D DIR\" says what cutting the log would lose.");
        }
        err.flush();
        return ExitCode.SOFTWARE;
    }

    private static boolean isDamage(Throwable failure) {
        return failure instanceof DamagedLogException || failure.getCause() instanceof DamagedLogException;
    }

    private static String name(CommandLine command) {
        return command.getCommandSpec().qualifiedName();
    }
}
