package dev.miniwal.cli.internal.crash;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.OutputFile;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.recorder.spi.Recordings;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "record",
        header = "Record what any program does to a directory, to crash-test it.",
        description =
                "Runs the command once under strace, and keeps each change under DIR in order with its standard output. What DIR holds now counts as synced. The recording holds the data of those files.",
        footer = "%nExample: miniwal record -D data --out run.recording -- ./workload.sh",
        sortOptions = false,
        preprocessor = RecordCommand.OptionsFirst.class,
        showEndOfOptionsDelimiterInUsageHelp = true)
public final class RecordCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Option(names = "--out", paramLabel = "FILE", required = true, description = "Where to write the recording.")
    Path file = Path.of("");

    @Option(
            names = "--ignore",
            paramLabel = "PATTERN",
            description = "Leave out the files that match, such as '*-shm'. May be repeated.")
    List<String> ignored = new ArrayList<>();

    @Parameters(paramLabel = "COMMAND", arity = "1..*", description = "The program and its arguments.")
    List<String> command = new ArrayList<>();

    /** Whatever follows the program's name is the program's, even with no {@code --} before it. */
    static final class OptionsFirst implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> words, CommandSpec command, ArgSpec argument, Map<String, Object> info) {
            command.parser().stopAtPositional(true);
            return false;
        }
    }

    @Override
    public Integer call() throws InterruptedException, FileSystemException {
        try {
            ignored.forEach(When::create);
        } catch (IllegalArgumentException e) {
            throw wrongUsage("--ignore: " + e.getMessage());
        }
        Path out = new OutputFile(file, "a recording").orUnused("run", ".recording");
        try {
            int operations = Recordings.make(directory.path(), ignored, command, Redirect.INHERIT, out);
            err().println("Recorded " + count(operations, "operation") + " in " + out + ", "
                    + (Files.size(out) + 1023) / 1024 + " kB. Played to its end, it gives " + directory.path()
                    + " byte for byte.");
            return DONE;
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            throw new Refusal("cannot record to " + out + ": " + e.getMessage());
        }
    }
}
