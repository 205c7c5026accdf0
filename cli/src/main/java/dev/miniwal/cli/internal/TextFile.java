package dev.miniwal.cli.internal;

import dev.miniwal.host.spi.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a file that the user named. */
public final class TextFile {
    private TextFile() {}

    public static String read(Path file, String expected) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Refusal(file + " is a directory, not " + expected);
        }
        return TextFiles.decode(Files.readAllBytes(file), file);
    }
}
