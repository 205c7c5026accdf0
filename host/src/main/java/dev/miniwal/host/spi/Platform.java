package dev.miniwal.host.spi;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;

/** The operating systems whose differences matter to a log. */
public enum Platform {
    /** It cannot sync a directory, and cannot always rename or delete a file that is open. */
    WINDOWS,
    /** Its {@code O_DSYNC} and {@code O_SYNC} stop at the drive's cache. Only Java's {@code force} goes through that. */
    MACOS,
    OTHER;

    public static final Platform CURRENT = named(System.getProperty("os.name"));

    private static Platform named(String name) {
        return name.startsWith("Windows") ? WINDOWS : name.startsWith("Mac") ? MACOS : OTHER;
    }

    /** Whose rules a path is under. A simulated file system has its own, whatever it runs on. */
    public static Platform of(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault()) ? CURRENT : OTHER;
    }

    /** The command that has the system's shell run a line. */
    public List<String> shell(String line) {
        return this == WINDOWS
                ? List.of("cmd.exe", "/d", "/s", "/c", '"' + line + '"')
                : List.of("/bin/sh", "-c", line);
    }
}
