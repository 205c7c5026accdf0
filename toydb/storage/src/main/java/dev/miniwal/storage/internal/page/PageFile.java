package dev.miniwal.storage.internal.page;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.storage.spi.error.DamagedPageException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The pages of one tree. The file is made by its first write, so a short-lived table never has one. For any thread. */
public final class PageFile {
    private final Disk disk;
    private final Path directory;
    private final int relation;
    private final Path path;
    private final boolean writable;

    /** Held to open, sync or delete. Reads and writes of an open file go on meanwhile. */
    private final Mutex lock;

    private volatile @Nullable DiskFile open;
    private volatile boolean unsynced;

    PageFile(Host host, Path directory, int relation, boolean writable) {
        this.disk = host.disk();
        this.directory = directory;
        this.relation = relation;
        this.path = directory.resolve(Integer.toString(relation));
        this.writable = writable;
        this.lock = host.newMutex();
    }

    public int relation() {
        return relation;
    }

    public DamagedPageException damaged(int block, String fault) {
        return new DamagedPageException(path, block, fault);
    }

    /** The blocks that the file holds now, a partial one included. */
    public int blocksOnDisk() {
        return exists() ? Math.toIntExact((opened().size() + Page.SIZE - 1) / Page.SIZE) : 0;
    }

    /** Reads past the buffer pool. */
    public Page read(int block) {
        if (!exists()) {
            throw damaged(block, "the file is missing");
        }
        Page page = new Page();
        int read = opened().read(ByteBuffer.wrap(page.bytes()), (long) block * Page.SIZE);
        String fault = read < Page.SIZE ? "the file is too short" : page.fault(relation, block);
        if (fault != null) {
            throw damaged(block, fault);
        }
        return page;
    }

    void write(int block, Page copy) {
        copy.seal(relation, block);
        opened().write(ByteBuffer.wrap(copy.bytes()), (long) block * Page.SIZE);
        unsynced = true;
    }

    void sync(Checkpoint checkpoint) {
        lock.lock();
        try {
            DiskFile file = open;
            if (file != null && unsynced) {
                // Cleared first: a write that overlaps the sync may not be covered by it.
                unsynced = false;
                checkpoint.sync(file::sync);
            }
        } finally {
            lock.unlock();
        }
    }

    boolean exists() {
        return open != null || disk.exists(path);
    }

    void delete() {
        lock.lock();
        try {
            DiskFile file = open;
            open = null;
            if (file != null) {
                file.close();
            }
            disk.delete(path);
        } finally {
            lock.unlock();
        }
    }

    private DiskFile opened() {
        DiskFile file = open;
        return file != null ? file : openOnce();
    }

    private DiskFile openOnce() {
        lock.lock();
        try {
            DiskFile file = open;
            if (file == null && writable) {
                disk.createDirectories(directory);
                file = disk.open(path, READ, WRITE, CREATE);
            } else if (file == null) {
                file = disk.open(path, READ);
            }
            open = file;
            return file;
        } finally {
            lock.unlock();
        }
    }
}
