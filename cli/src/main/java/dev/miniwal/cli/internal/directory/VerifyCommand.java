package dev.miniwal.cli.internal.directory;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Progress;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.engine.DataDirectory.LogReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        header = "Check the log for damage.",
        description = "Reads the log as recovery would, and exits with 1 if recovery would refuse it."
                + " It changes nothing, and an engine may be running.",
        sortOptions = false)
public final class VerifyCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Override
    public Integer call() {
        LogReport log = DataDirectory.at(directory.path()).verify(new Progress(err()));
        out().println("The log is sound: " + count(log.records(), "record") + " from the redo point " + log.redo()
                + " to " + log.end() + ".");
        out().println(
                        log.shutDown()
                                ? "The engine was shut down cleanly."
                                : "The engine is running, or has crashed and will be recovered at its next start.");
        return DONE;
    }
}
