package dev.miniwal.wal.spi.segment;

import dev.miniwal.host.spi.EventLog;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import jnr.ffi.LibraryLoader;

/**
 * Reserves a file's blocks without writing them. Java has no call for that, so on the default file system this goes
 * through a native library, which is loaded on first use. Another file system can offer it as a file attribute.
 *
 * <p>PostgreSQL 18 does not do this for its log.
 */
final class Fallocate {
    private static final EventLog LOG = EventLog.of(Fallocate.class);
    private static final String ATTRIBUTE_VIEW = "space";
    private static final String RESERVED_ATTRIBUTE = ATTRIBUTE_VIEW + ":reserved";
    private static final int O_WRONLY = 1;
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
            obstacle = Objects.toString(e.getMessage(), e.toString());
        }

        boolean reserved = Files.size(file) == bytes;
        if (!reserved && !warned.getAndSet(true)) {
            LOG.warn("wal_init_fallocate cannot work here ({}); segments are zero-filled instead", obstacle);
        }
        return reserved;
    }

    /** Not {@code posix_fallocate}: where the file system has no such call, that writes to each block and says nothing. */
    private static void callNatively(Path file, long bytes) throws IOException {
        LibC libc = Native.LIBC;
        int descriptor = libc.open(file.toAbsolutePath().toString(), O_WRONLY);
        try {
            if (descriptor < 0 || libc.fallocate(descriptor, 0, 0, bytes) != 0) {
                int error = jnr.ffi.Runtime.getRuntime(libc).getLastError();
                if (error == ENOSPC) {
                    throw new IOException(libc.strerror(error));
                }
                throw new UnsupportedOperationException(libc.strerror(error));
            }
        } finally {
            libc.close(descriptor);
        }
    }

    /** It is public for the library that implements it. */
    public interface LibC {
        int open(String path, int flags);

        int fallocate(int descriptor, int mode, long offset, long length);

        int close(int descriptor);

        String strerror(int error);
    }

    private static final class Native {
        static final LibC LIBC =
                LibraryLoader.create(LibC.class).failImmediately().load("c");
    }
}
