package dev.miniwal.cli.internal.directory;

import dev.miniwal.cli.internal.DirectoryOption;
import dev.miniwal.cli.internal.Subcommand;
import dev.miniwal.database.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        header = "Make a data directory.",
        description = "DIR must be missing or empty. If init is cut short, run it again.",
        sortOptions = false)
public final class InitCommand extends Subcommand {
    @Mixin
    DirectoryOption directory = new DirectoryOption();

    @Option(
            names = "--wal-segsize",
            paramLabel = "MB",
            description = "The size of a segment: a power of two from 1 to 1024. Default: 16.")
    int segmentMegabytes = 16;

    @Override
    public Integer call() {
        Database.Builder builder = Database.builder(directory.path());
        try {
            builder.segmentMegabytes(segmentMegabytes);
        } catch (IllegalArgumentException e) {
            throw wrongUsage(String.valueOf(e.getMessage()));
        }
        builder.create();
        out().println("Made the data directory \"" + directory.path() + "\", with " + segmentMegabytes
                + " MB segments.");
        return DONE;
    }
}
