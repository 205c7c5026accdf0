package dev.miniwal.engine.internal.directory;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Platform;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a directory to one engine. It is the operating system's lock on a file, so it dies with its process.
 *
 * <p>POSIX drops a process's lock when <i>any</i> of its descriptors for the file is closed. So a second opener in
 * this JVM must be turned away without opening the file. A static table does that within one class loader. For the
 * others there is a second lock, on the directory itself, of which only the JVM's own memory matters.
 */
public final class DirectoryLock implements AutoCloseable {
    private static final EventLog LOG = EventLog.of(DirectoryLock.class);

    /** Windows lets nobody read a locked byte, so the lock is far beyond any that a backup would try. */
    private static final long LOCKED_BYTE = 1 << 30;

    private static final Map<FileLock, Path> HELD = new HashMap<>();

    private final @Nullable FileLock withinTheJvm;
    private FileLock lock;

    private DirectoryLock(@Nullable FileLock withinTheJvm, FileLock lock) {
        this.withinTheJvm = withinTheJvm;
        this.lock = lock;
    }

    public static DirectoryLock acquire(Disk disk, DataFiles files) {
        return disk.perform("lock", files.lock(), () -> {
            Path directory = files.root().toRealPath();
            synchronized (HELD) {
                // A simulated crash ends a lock without a word to its holder.
                HELD.keySet().removeIf(held -> !held.isValid());
                if (HELD.containsValue(directory)) {
                    throw inUse(files, "this process");
                }
                DirectoryLock acquired = lockBoth(directory, files);
                HELD.put(acquired.lock, directory);
                return acquired;
            }
        });
    }

    private static DirectoryLock lockBoth(Path directory, DataFiles files) throws IOException {
        boolean isPosix =
                directory.getFileSystem().equals(FileSystems.getDefault()) && Platform.CURRENT != Platform.WINDOWS;
        FileLock withinTheJvm = isPosix ? lockOrClose(FileChannel.open(directory), true, files) : null;
        try {
            FileChannel file = FileChannel.open(files.lock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            return new DirectoryLock(withinTheJvm, lockOrClose(file, false, files));
        } catch (IOException | RuntimeException e) {
            release(withinTheJvm);
            throw e;
        }
    }

    private static FileLock lockOrClose(FileChannel channel, boolean shared, DataFiles files) throws IOException {
        try {
            return lock(channel, shared, files);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static FileLock lock(FileChannel channel, boolean shared, DataFiles files) throws IOException {
        try {
            return Optional.ofNullable(channel.tryLock(LOCKED_BYTE, 1, shared))
                    .orElseThrow(() -> inUse(files, "another process"));
        } catch (OverlappingFileLockException e) {
            throw inUse(files, "this process");
        }
    }

    /** Takes the lock afresh, as code in this JVM that copied the directory has closed the file, and so dropped it. */
    public void renew(Disk disk, DataFiles files) {
        disk.perform("lock", files.lock(), () -> {
            synchronized (HELD) {
                lock.release();
                FileLock renewed = lock(lock.channel(), false, files);
                HELD.put(renewed, requireNonNull(HELD.remove(lock)));
                lock = renewed;
                return renewed;
            }
        });
    }

    private static WalException inUse(DataFiles files, String holder) {
        return new WalException("\"" + files.root() + "\" is in use by an engine in " + holder);
    }

    @Override
    public void close() {
        synchronized (HELD) {
            HELD.remove(lock);
            release(lock);
            release(withinTheJvm);
        }
    }

    private static void release(@Nullable FileLock held) {
        try {
            if (held != null) {
                held.acquiredBy().close();
            }
        } catch (IOException e) {
            LOG.debug("could not close a lock's file", e);
        }
    }
}
