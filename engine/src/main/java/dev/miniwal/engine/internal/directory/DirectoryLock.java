package dev.miniwal.engine.internal.directory;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;

/**
 * Keeps a directory to one engine. It is the operating system's lock, so it dies with its process.
 *
 * <p>POSIX drops a process's lock when <i>any</i> of its descriptors for the file is closed. So a second opener in
 * this JVM must be turned away without opening the file, and that takes a table of the locks that the JVM holds.
 */
public final class DirectoryLock implements AutoCloseable {
    private static final Logger LOG = Loggers.of(DirectoryLock.class);

    private static final Map<FileLock, Path> HELD = new HashMap<>();

    /** Channels that must never close, since a copy of this class in another class loader holds their file's lock. */
    private static final Map<Path, FileChannel> KEPT_OPEN = new HashMap<>();

    private FileLock lock;

    private DirectoryLock(FileLock lock) {
        this.lock = lock;
    }

    public static DirectoryLock acquire(Disk disk, DataFiles files) {
        return disk.perform("lock", files.lock(), () -> {
            Path file = files.root().toRealPath().resolve(files.lock().getFileName());
            synchronized (HELD) {
                // A simulated crash ends a lock without a word to its holder.
                HELD.keySet().removeIf(held -> !held.isValid());
                if (HELD.containsValue(file)) {
                    throw inUse(files, "this process");
                }
                FileLock lock = tryLock(file, files);
                HELD.put(lock, file);
                return new DirectoryLock(lock);
            }
        });
    }

    private static FileLock tryLock(Path file, DataFiles files) throws IOException {
        FileChannel kept = KEPT_OPEN.remove(file);
        FileChannel channel = kept != null && kept.isOpen()
                ? kept
                : FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock lock;
        try {
            lock = channel.tryLock();
        } catch (OverlappingFileLockException e) {
            KEPT_OPEN.put(file, channel);
            throw inUse(files, "this process");
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        if (lock == null) {
            channel.close();
            throw inUse(files, "another process");
        }
        return lock;
    }

    /** Takes the lock afresh, as code in this JVM that copied the directory has closed the file, and so dropped it. */
    public void renew(Disk disk, DataFiles files) {
        disk.perform("lock", files.lock(), () -> {
            synchronized (HELD) {
                lock.release();
                FileLock renewed = lock.channel().tryLock();
                if (renewed == null) {
                    throw inUse(files, "another process");
                }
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
            try {
                lock.acquiredBy().close();
            } catch (IOException e) {
                LOG.debug("could not close the lock file", e);
            }
        }
    }
}
