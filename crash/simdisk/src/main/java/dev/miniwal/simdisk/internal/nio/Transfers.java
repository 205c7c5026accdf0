package dev.miniwal.simdisk.internal.nio;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.miniwal.simdisk.internal.machine.PathCalls;
import dev.miniwal.simdisk.internal.machine.Stat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Copying and moving, in the same steps that the JDK takes on Linux, so that a crash can fall between them. */
record Transfers(PathCalls calls) {
    void move(Path source, Path target, List<CopyOption> options) throws IOException {
        requireKnown(options, ATOMIC_MOVE);
        // Without ATOMIC_MOVE the old target goes first, and a crash here leaves the name with no file at all.
        if (options.contains(ATOMIC_MOVE) || makeWay(calls.stat(source), target, options)) {
            calls.rename(source, target);
        }
    }

    void copy(Path source, Path target, List<CopyOption> options) throws IOException {
        requireKnown(options, COPY_ATTRIBUTES);
        Stat original = calls.stat(source);
        if (!makeWay(original, target, options)) {
            return;
        }
        if (original.isDirectory()) {
            calls.createDirectory(target);
        } else {
            try (InputStream bytes = Files.newInputStream(source)) {
                Files.copy(bytes, target);
            }
        }
        if (options.contains(COPY_ATTRIBUTES)) {
            calls.setTimes(target, original.lastModifiedTime(), original.lastAccessTime(), null);
        }
    }

    /** Frees the target's name. Gives false if the target is the source, and so there is nothing to do. */
    private boolean makeWay(Stat source, Path target, List<CopyOption> options) throws IOException {
        try {
            if (calls.stat(target).fileKey().equals(source.fileKey())) {
                return false;
            }
        } catch (NoSuchFileException free) {
            return true;
        }
        if (!options.contains(REPLACE_EXISTING)) {
            throw new FileAlreadyExistsException(target.toString());
        }
        calls.delete(target);
        return true;
    }

    private static void requireKnown(List<CopyOption> options, CopyOption special) {
        for (CopyOption option : options) {
            if (!List.of(special, REPLACE_EXISTING, LinkOption.NOFOLLOW_LINKS).contains(option)) {
                throw new UnsupportedOperationException("Unsupported option: " + option);
            }
        }
    }
}
