package dev.miniwal.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at a data directory from outside. */
public final class Directories {
    private Directories() {}

    /** Every name under a directory, with a hash of what it holds. Two are equal if no byte has changed. */
    public static Map<Path, Integer> fingerprint(Path directory) throws IOException {
        Map<Path, Integer> hashes = new TreeMap<>();
        for (Path file : tree(directory)) {
            hashes.put(
                    directory.relativize(file),
                    Files.isRegularFile(file) ? Arrays.hashCode(Files.readAllBytes(file)) : 0);
        }
        return hashes;
    }

    /** Copying the directory of an engine that is open but idle gives what a kill would leave. */
    public static Path copy(Path from, Path to) throws IOException {
        for (Path file : tree(from)) {
            Files.copy(file, to.resolve(from.relativize(file)));
        }
        return to;
    }

    private static Iterable<Path> tree(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.toList();
        }
    }
}
