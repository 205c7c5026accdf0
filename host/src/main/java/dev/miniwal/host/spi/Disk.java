package dev.miniwal.host.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.host.Scheduler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one door to the file system. Writing, syncing a file and syncing its directory are separate calls, and each
 * promises only its own part: bytes are durable once their file is synced, and a name once its directory is.
 *
 * <p>Every call throws {@link DiskException} if it fails, and {@link EngineStoppedException} once the {@link Fuse} has
 * blown. A failed sync blows it. Safe for any thread, and untroubled by interrupts.
 */
public final class Disk {
    /** A file operation that {@link Disk} has no method for. */
    @FunctionalInterface
    public interface Operation<T> {
        T run() throws IOException;
    }

    private enum OnSyncFailure {
        PANIC,
        RETRY,
        THROW
    }

    /** What {@link #replace} adds to a file's name while it writes. A crash can leave such a file. */
    public static final String TEMPORARY_SUFFIX = ".tmp";

    private static final EventLog LOG = EventLog.of(Disk.class);
    private static final AtomicBoolean TOLD_OF_WINDOWS = new AtomicBoolean();
    private static final int TRIES_WHILE_SHARED = 100;
    private static final long SHARED_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int COPY_CHUNK_BYTES = 1 << 20;

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final BooleanSupplier fsync;
    private final OnSyncFailure onSyncFailure;
    private final Mutex directorySyncLock;
    private final AtomicInteger operationsUnderWay;
    private final Set<DiskFile> openFiles;

    Disk(Scheduler scheduler, Fuse fuse, BooleanSupplier fsync, boolean panicOnSyncFailure) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.fsync = fsync;
        this.onSyncFailure = panicOnSyncFailure ? OnSyncFailure.PANIC : OnSyncFailure.RETRY;
        this.directorySyncLock = new Mutex(scheduler);
        this.operationsUnderWay = new AtomicInteger();
        this.openFiles = new LinkedHashSet<>();
    }

    private Disk(Disk main) {
        this.scheduler = main.scheduler;
        this.fuse = main.fuse;
        this.fsync = main.fsync;
        this.onSyncFailure = OnSyncFailure.THROW;
        this.directorySyncLock = new Mutex(scheduler);
        this.operationsUnderWay = main.operationsUnderWay;
        this.openFiles = main.openFiles;
    }

    /** A door for copies outside the data directory, where a failed sync only throws: a copy can be made again. */
    public Disk forCopies() {
        return new Disk(this);
    }

    public DiskFile open(Path path, OpenOption... options) {
        return perform("open", path, () -> {
            var channel = AsynchronousFileChannel.open(path, Set.of(options), SameThreadExecutor.INSTANCE);
            DiskFile file = new DiskFile(this, path, channel);
            synchronized (openFiles) {
                openFiles.add(file);
            }
            return file;
        });
    }

    /** Whether the name exists. Unlike {@link Files#exists}, this does not take an I/O error for a no. */
    public boolean exists(Path path) {
        return perform("look up", path, () -> {
            try {
                Files.readAttributes(path, BasicFileAttributes.class);
                return true;
            } catch (NoSuchFileException absent) {
                return false;
            }
        });
    }

    public long size(Path file) {
        return perform("get the size of", file, () -> Files.size(file));
    }

    /** Whether this process could create a name in a directory. Where it could not, a sync may not be allowed either. */
    public boolean mayChange(Path directory) {
        return perform("look up", directory, () -> {
            try {
                directory.getFileSystem().provider().checkAccess(directory, AccessMode.READ, AccessMode.WRITE);
                return true;
            } catch (FileSystemException refusal) {
                if (refusal instanceof AccessDeniedException
                        || Files.getFileStore(directory).isReadOnly()) {
                    return false;
                }
                throw refusal;
            }
        });
    }

    /** The names in a directory, sorted. */
    public List<String> list(Path directory) {
        return perform("list", directory, () -> {
            try (Stream<Path> entries = Files.list(directory)) {
                return entries.map(entry -> entry.getFileName().toString())
                        .sorted()
                        .toList();
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        });
    }

    public void createDirectories(Path directory) {
        // Files.createDirectories takes a symbolic link to a directory for a file, on some JDKs.
        perform(
                "create",
                directory,
                () -> Files.isDirectory(directory) ? directory : Files.createDirectories(directory));
    }

    /** Renames atomically, replacing the target if there is one. */
    public void rename(Path source, Path target) {
        perform(
                "rename",
                source,
                () -> patiently(source, () -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE)));
    }

    /** Deletes a file if it is there. */
    public void delete(Path path) {
        perform("delete", path, () -> patiently(path, () -> Files.deleteIfExists(path)));
    }

    /** On Windows a name cannot change while a virus scanner or a reader has the file open, which is seldom for long. */
    private <T> T patiently(Path path, Operation<T> change) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return change.run();
            } catch (FileSystemException e) {
                if (Platform.of(path) != Platform.WINDOWS
                        || e instanceof NoSuchFileException
                        || tries == TRIES_WHILE_SHARED) {
                    throw e;
                }
                scheduler.sleep(SHARED_PAUSE_NANOS);
            }
        }
    }

    /** Makes every creation, rename and deletion in a directory durable. */
    public void syncDirectory(Path directory) {
        if (Platform.of(directory) == Platform.WINDOWS) {
            if (!TOLD_OF_WINDOWS.getAndSet(true)) {
                LOG.warn(
                        "Windows cannot sync a directory; a file's name is as durable as the file system's journal makes it");
            }
            return;
        }
        // The kernel gives an error to one caller only, who may not be the one whose change failed. Taking turns
        // ensures that nobody else's sync returns success before that error has stopped the engine.
        directorySyncLock.lock();
        try (DiskFile open = openDirectory(directory)) {
            if (open != null) {
                open.sync();
            }
        } finally {
            directorySyncLock.unlock();
        }
    }

    /** Java cannot open a directory everywhere. No name can be made durable then, which only fsync=off allows. */
    private @Nullable DiskFile openDirectory(Path directory) {
        try {
            return open(directory, StandardOpenOption.READ);
        } catch (DiskException e) {
            if (!(e.getCause() instanceof FileSystemException refusal) || refusal instanceof NoSuchFileException) {
                throw e;
            }
            if (!fsync.getAsBoolean()) {
                return null;
            }
            String advice = "; where Java can never open a directory, miniwal runs only with fsync=off";
            throw new DiskException("sync the directory", directory, new IOException(e.getMessage() + advice, refusal));
        }
    }

    /** Makes every file and every name below a directory durable, but for one file that must not be opened. */
    public void syncTree(Path directory, Path passedOver) {
        for (String name : list(directory)) {
            Path path = directory.resolve(name);
            BasicFileAttributes kind =
                    perform("look up", path, () -> Files.readAttributes(path, BasicFileAttributes.class));
            if (kind.isRegularFile() && !path.equals(passedOver)) {
                syncFile(path);
            } else if (kind.isDirectory() && !name.equals("lost+found")) {
                syncTree(path, passedOver);
            }
        }
        syncDirectory(directory);
    }

    /** Syncs a file that is not open. */
    public void syncFile(Path path) {
        // On Windows, a sync through a read-only channel does nothing. A file that may not be written has no other.
        boolean writable = perform("look up", path, () -> Files.isWritable(path));
        try (DiskFile file = open(path, writable ? StandardOpenOption.WRITE : StandardOpenOption.READ)) {
            file.sync();
        }
    }

    /** Gives a small file new content, durably. A crash leaves the old content or the new, and never a mixture. */
    public void replace(Path path, byte[] content) {
        replace(path, file -> {
            file.write(ByteBuffer.wrap(content), 0);
            file.sync();
        });
    }

    /** The same for any content. {@code writer} must end with a sync, or a crash could leave the name on an empty file. */
    public void replace(Path path, Consumer<DiskFile> writer) {
        Path temporary = path.resolveSibling(path.getFileName() + TEMPORARY_SUFFIX);
        try (DiskFile file = open(
                temporary, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE)) {
            writer.accept(file);
        }
        rename(temporary, path);
        syncDirectory(requireNonNull(path.toAbsolutePath().getParent()));
    }

    /** Copies a file durably, by {@link #replace}. */
    public void copy(Path source, Path target) {
        replace(target, copy -> {
            copyBytes(source, copy, Long.MAX_VALUE);
            copy.sync();
        });
    }

    /** Writes at most so many of a file's first bytes into another, without a sync. */
    public void copyBytes(Path source, DiskFile target, long limit) {
        try (DiskFile original = open(source, StandardOpenOption.READ)) {
            long length = Math.min(limit, original.size());
            ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(COPY_CHUNK_BYTES, length));
            for (long offset = 0; offset < length; offset += COPY_CHUNK_BYTES) {
                original.read(chunk.clear().limit((int) Math.min(COPY_CHUNK_BYTES, length - offset)), offset);
                target.write(chunk.flip(), offset);
            }
        }
    }

    /** The whole of a small file. */
    public byte[] read(Path path) {
        return perform("read", path, () -> Files.readAllBytes(path));
    }

    /** Runs any other operation under the same rules. {@code action} completes the words "could not". */
    public <T> T perform(String action, Path path, Operation<T> operation) {
        begin();
        try {
            return operation.run();
        } catch (IOException e) {
            throw new DiskException(action, path, e);
        } finally {
            end();
        }
    }

    /** Waits for operations that began before the fuse blew, then closes every file. */
    public void closeAll() {
        for (int attempt = 0; operationsUnderWay.get() > 0; attempt++) {
            scheduler.spin(attempt);
        }
        List<DiskFile> files;
        synchronized (openFiles) {
            files = List.copyOf(openFiles);
        }
        files.forEach(DiskFile::close);
    }

    void begin() {
        scheduler.switchPoint();
        operationsUnderWay.incrementAndGet();
        if (fuse.isBlown()) {
            end();
            fuse.check();
        }
    }

    void end() {
        operationsUnderWay.decrementAndGet();
    }

    void sync(Path path, AsynchronousFileChannel channel, boolean metadata) {
        if (!fsync.getAsBoolean()) {
            return;
        }
        begin();
        try {
            channel.force(metadata);
        } catch (IOException e) {
            switch (onSyncFailure) {
                // Linux may have dropped the data and marked its pages clean, so a retry would prove nothing.
                case PANIC -> throw fuse.panic(new DiskException("sync", path, e));
                case RETRY -> perform("sync", path, () -> retry(channel, metadata));
                case THROW -> throw new DiskException("sync", path, e);
            }
        } finally {
            end();
        }
    }

    private static boolean retry(AsynchronousFileChannel channel, boolean metadata) throws IOException {
        channel.force(metadata);
        return true;
    }

    void forget(DiskFile file) {
        synchronized (openFiles) {
            openFiles.remove(file);
        }
    }
}
