package example;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Plain java.nio code, which knows nothing of miniwal. Take out either sync, and a test fails. */
public final class AtomicFile {
    private AtomicFile() {}

    /** A crash leaves the old text or the new, and the new once this has returned. */
    public static void write(Path file, String text) throws IOException {
        Path draft = Files.writeString(file.resolveSibling(file.getFileName() + ".draft"), text);
        sync(draft, StandardOpenOption.WRITE); // On Windows, a read-only channel syncs nothing.
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.toAbsolutePath().getParent(), StandardOpenOption.READ); // A directory opens no other way.
    }

    private static void sync(Path path, StandardOpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }
}
