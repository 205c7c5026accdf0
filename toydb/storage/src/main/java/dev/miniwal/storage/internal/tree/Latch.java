package dev.miniwal.storage.internal.tree;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.host.Scheduler;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets many threads read a tree, or one change it. It is held for one row or one page, never while waiting for a
 * transaction, and never with another latch. PostgreSQL latches each page, so that writers of one table overlap.
 */
public final class Latch {

    private final Fuse fuse;
    /** A writer keeps it, and a reader only passes through, so readers cannot starve a writer. */
    private final Mutex door;

    private final AtomicInteger readers = new AtomicInteger();
    private final WaitQueue noReaders;

    /** Guarded by {@code door}. */
    private boolean closed;

    Latch(Scheduler scheduler, Fuse fuse) {
        this.fuse = fuse;
        this.door = new Mutex(scheduler);
        this.noReaders = fuse.newWaitQueue();
    }

    public <T extends @Nullable Object> T read(Supplier<T> work) {
        door.lock();
        try {
            checkOpen();
            readers.incrementAndGet();
        } finally {
            door.unlock();
        }
        try {
            return work.get();
        } finally {
            if (readers.decrementAndGet() == 0) {
                noReaders.wakeAll();
            }
        }
    }

    public <T extends @Nullable Object> T write(Supplier<T> work) {
        door.lock();
        try {
            checkOpen();
            awaitReaders();
            return work.get();
        } finally {
            door.unlock();
        }
    }

    public void run(Runnable change) {
        write(() -> {
            change.run();
            return true;
        });
    }

    /** Waits for whoever is inside, and turns all others away for good. A second call does nothing. */
    public void close(Runnable lastChange) {
        door.lock();
        try {
            if (!closed) {
                closed = true;
                awaitReaders();
                lastChange.run();
            }
        } finally {
            door.unlock();
        }
    }

    private void awaitReaders() {
        if (readers.get() > 0) {
            noReaders.await(() -> readers.get() == 0);
        }
    }

    private void checkOpen() {
        fuse.check();
        if (closed) {
            throw new EngineStoppedException("the engine is closed", null);
        }
    }
}
