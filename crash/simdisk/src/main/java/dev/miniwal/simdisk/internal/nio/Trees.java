package dev.miniwal.simdisk.internal.nio;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;

/** Copies a directory from one file system to another. */
public final class Trees {
    private Trees() {}

    /** The target must be missing or empty, so that nothing is overwritten and two states are never mixed. */
    public static void copy(Path source, Path target) throws IOException {
        List<Path> tree = walk(source);
        Files.createDirectories(target);
        try (Stream<Path> entries = Files.list(target)) {
            if (entries.findAny().isPresent()) {
                throw new DirectoryNotEmptyException(target.toString());
            }
        }
        for (Path original : tree.subList(1, tree.size())) {
            Path copy = target;
            for (Path name : source.relativize(original)) {
                copy = copy.resolve(name.toString());
            }
            Files.copy(original, copy);
        }
    }

    /** Sorted, so that the host's listing order cannot reach the simulation. */
    private static List<Path> walk(Path directory) throws IOException {
        if (!Files.readAttributes(directory, BasicFileAttributes.class).isDirectory()) {
            throw new NotDirectoryException(directory.toString());
        }
        List<Path> tree;
        try (Stream<Path> paths = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            tree = paths.sorted().toList();
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
        for (Path path : tree) {
            if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
                throw new FileSystemException(path.toString(), null, "neither a file nor a directory");
            }
        }
        return tree;
    }
}
