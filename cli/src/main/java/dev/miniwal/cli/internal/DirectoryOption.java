package dev.miniwal.cli.internal;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code -D} option of every command that works on a data directory. */
public final class DirectoryOption {
    @Option(
            names = {"-D", "--directory"},
            paramLabel = "DIR",
            required = true,
            description = "The data directory.")
    Path path = Path.of("");

    public Path path() {
        return path;
    }
}
