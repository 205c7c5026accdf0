package dev.miniwal.cli.internal;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code -D} option of every command that works on a data directory. */
public final class DirectoryOption {
    private Path path = Path.of("");

    @Option(
            names = {"-D", "--directory"},
            paramLabel = "DIR",
            required = true,
            description = "The data directory.")
    void set(Path directory) {
        // An unset shell variable must not come to mean the current directory.
        if (directory.toString().isEmpty()) {
            throw new Refusal("the name of the data directory is empty");
        }
        path = directory;
    }

    public Path path() {
        return path;
    }
}
