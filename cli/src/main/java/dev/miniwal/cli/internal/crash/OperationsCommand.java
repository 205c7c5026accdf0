package dev.miniwal.cli.internal.crash;

import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.recorder.spi.Recordings;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "operations",
        header = "List the operations of a recording.",
        description = "Prints each with its number, and the process that issued it.")
public final class OperationsCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A file that \"miniwal record\" made.")
    Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        Recordings.list(file, (operation, process) -> out().println(operation + "  (" + process + ")"));
        return DONE;
    }
}
