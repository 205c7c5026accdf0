package dev.miniwal.cli.internal.directory;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Progress;
import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.database.spi.check.IndexCheck;
import dev.miniwal.engine.DataDirectory.LogReport;
import dev.miniwal.storage.spi.StorageCheck;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        header = "Check the log and the tables for damage.",
        description = "Reads the log as recovery would, and every page and tree of the tables."
                + " If the log changes no table, it compares each index with its table."
                + " It exits with 1 if there is damage that recovery would not repair."
                + " It changes nothing, and an engine may be running.",
        sortOptions = false)
public final class VerifyCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Override
    public Integer call() {
        StorageCheck.Report report = StorageCheck.run(directory.path(), new Progress(err()), IndexCheck::problems);
        LogReport log = report.log();
        out().println("The log is sound: " + count(log.records(), "record") + " from the redo point " + log.redo()
                + " to " + log.end() + ".");
        out().println(
                        log.shutDown()
                                ? "The engine was shut down cleanly."
                                : "The engine is running, or has crashed and will be recovered at its next start.");
        if (!report.damage().isEmpty()) {
            report.damage().forEach(out()::println);
            throw new Refusal(
                    "the tables are damaged in " + count(report.damage().size(), "place"));
        } else if (report.files() > 0) {
            out().println("The tables are sound: " + count(report.pages(), "page") + " in "
                    + count(report.files(), "file") + ".");
        }
        if (report.changingFiles() > 0) {
            out().println("In the " + count(report.changingFiles(), "file")
                    + " that the log has changed since the redo point, only checksums were checked.");
        }
        return DONE;
    }
}
