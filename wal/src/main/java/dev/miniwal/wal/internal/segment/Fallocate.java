package dev.miniwal.wal.internal.segment;

import dev.miniwal.host.spi.Loggers;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import net.openhft.posix.OpenFlag;
import net.openhft.posix.PosixAPI;
import org.slf4j.Logger;

/**
 * Reserves a file's blocks without writing them. Java has no call for that, so on the default file system this goes
 * through a native library, which is loaded on first use. Another file system can offer it as a file attribute.
 */
final class Fallocate {
    private static final Logger LOG = Loggers.of(Fallocate.class);
    private static final String ATTRIBUTE_VIEW = "space";
    private static final String RESERVED_ATTRIBUTE = ATTRIBUTE_VIEW + ":reserved";
    private static final int ENOSPC = 28;

    private final AtomicBoolean warned = new AtomicBoolean();

    /** Returns false, with one warning, where space cannot be reserved. */
    boolean reserve(Path file, long bytes) throws IOException {
        String obstacle = "the file system has no such call";
        try {
            if (file.getFileSystem().supportedFileAttributeViews().contains(ATTRIBUTE_VIEW)) {
                Files.setAttribute(file, RESERVED_ATTRIBUTE, bytes);
            } else if (file.getFileSystem().equals(FileSystems.getDefault())) {
                callNatively(file, bytes);
            }
        } catch (RuntimeException | LinkageError e) {
            obstacle = e.toString();
        }
        // Where the library finds no native code it does nothing and reports success, so look at the result.
        boolean reserved = Files.size(file) == bytes;
        if (!reserved && !warned.getAndSet(true)) {
            LOG.warn("wal_init_fallocate cannot work here ({}); segments are zero-filled instead", obstacle);
        }
        return reserved;
    }

    private static void callNatively(Path file, long bytes) throws IOException {
        PosixAPI posix = PosixAPI.posix();
        int descriptor = posix.open(file.toAbsolutePath().toString(), OpenFlag.O_WRONLY, 0);
        if (descriptor < 0) {
            throw new UnsupportedOperationException(posix.lastErrorStr());
        }
        try {
            if (posix.fallocate(descriptor, 0, 0, bytes) == 0) {
                return;
            }
            if (posix.lastError() == ENOSPC) {
                throw new IOException(posix.strerror(ENOSPC));
            }
            throw new UnsupportedOperationException(posix.lastErrorStr());
        } finally {
            posix.close(descriptor);
        }
    }
}
