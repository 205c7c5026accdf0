package dev.miniwal.storage.internal.page;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.storage.spi.error.DamagedPageException;
import dev.miniwal.wal.host.Scheduler;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The pages of one tree. The file is made by its first write, so a short-lived table never has one. For any thread. */
public final class PageFile {
    private final Disk disk;
    private final OpenFiles openFiles;
    private final Path directory;
    private final int relation;
    private final Path path;
    private final boolean writable;

    /** Held to open, sync, close or delete. Reads and writes of an open file go on meanwhile. */
    private final Mutex lock;

    private volatile boolean unsynced;
    private volatile boolean unlogged;

    // Guarded by the monitor.
    private @Nullable DiskFile open;
    private int users;
    private boolean usedLately;

    PageFile(Disk disk, Scheduler scheduler, OpenFiles openFiles, Path directory, int relation, boolean writable) {
        this.disk = disk;
        this.openFiles = openFiles;
        this.directory = directory;
        this.relation = relation;
        this.path = directory.resolve(Integer.toString(relation));
        this.writable = writable;
        this.lock = new Mutex(scheduler);
    }

    public int relation() {
        return relation;
    }

    /** From now on, changes to its pages leave no record. */
    public void stopLogging() {
        unlogged = true;
    }

    boolean isUnlogged() {
        return unlogged;
    }

    public Path path() {
        return path;
    }

    public DamagedPageException damaged(int block, String fault) {
        return new DamagedPageException(path, block, fault);
    }

    /** The blocks that the file holds now, a partial one included. */
    public int blocksOnDisk() {
        return exists() ? Math.toIntExact((disk.size(path) + Page.SIZE - 1) / Page.SIZE) : 0;
    }

    /** Reads past the buffer pool. */
    public Page read(int block) {
        if (!exists()) {
            throw damaged(block, "the file is missing");
        }
        Page page = new Page();
        DiskFile file = acquire();
        int read;
        try {
            read = file.read(ByteBuffer.wrap(page.bytes()), (long) block * Page.SIZE);
        } finally {
            release();
        }
        String fault = read < Page.SIZE ? "the file is too short" : page.fault(relation, block);
        if (fault != null) {
            throw damaged(block, fault);
        }
        return page;
    }

    void write(int block, Page copy) {
        copy.seal(relation, block);
        DiskFile file = acquire();
        try {
            file.write(ByteBuffer.wrap(copy.bytes()), (long) block * Page.SIZE);
            unsynced = true;
        } finally {
            release();
        }
    }

    void sync(Checkpoint checkpoint) {
        lock.lock();
        try {
            DiskFile file = current();
            if (file != null && unsynced) {
                // Cleared first: a write that overlaps the sync may not be covered by it.
                unsynced = false;
                checkpoint.sync(file::sync);
            }
        } finally {
            lock.unlock();
        }
    }

    public boolean exists() {
        return current() != null || disk.exists(path);
    }

    void delete() {
        lock.lock();
        try {
            close(detach());
            disk.delete(path);
        } finally {
            lock.unlock();
        }
    }

    /** Gives up the descriptor, unless the file is in use or has been since the last call. */
    void closeIfIdle() {
        if (!lock.tryLock()) {
            return;
        }
        DiskFile file = detachIfIdle();
        try {
            if (file != null && unsynced) {
                // The kernel may forget a failed write once nobody has the file open, and a later sync would succeed.
                unsynced = false;
                file.sync();
            }
        } finally {
            close(file);
            lock.unlock();
        }
    }

    private DiskFile acquire() {
        DiskFile file = useIfOpen();
        if (file != null) {
            return file;
        }
        openFiles.makeRoom();
        lock.lock();
        try {
            file = useIfOpen();
            return file != null ? file : attach(openOnDisk());
        } finally {
            lock.unlock();
        }
    }

    private DiskFile openOnDisk() {
        if (!writable) {
            return disk.open(path, READ);
        }
        disk.createDirectories(directory);
        return disk.open(path, READ, WRITE, CREATE);
    }

    private void close(@Nullable DiskFile file) {
        if (file != null) {
            file.close();
            openFiles.closed(this);
        }
    }

    private synchronized DiskFile attach(DiskFile file) {
        open = file;
        users++;
        openFiles.opened(this);
        return file;
    }

    private synchronized @Nullable DiskFile useIfOpen() {
        if (open != null) {
            users++;
            usedLately = true;
        }
        return open;
    }

    private synchronized void release() {
        users--;
    }

    private synchronized @Nullable DiskFile current() {
        return open;
    }

    private synchronized @Nullable DiskFile detachIfIdle() {
        boolean idle = users == 0 && !usedLately;
        usedLately = false;
        return idle ? detach() : null;
    }

    private synchronized @Nullable DiskFile detach() {
        DiskFile file = open;
        open = null;
        return file;
    }
}
