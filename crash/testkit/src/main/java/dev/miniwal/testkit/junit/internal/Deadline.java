package dev.miniwal.testkit.junit.internal;

import dev.miniwal.simdisk.SimDisk;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Ends a body that does not finish after its cut, as when the check took something that it waits for. */
public final class Deadline implements AutoCloseable {
    private final Thread body = Thread.currentThread();
    private final SimDisk disk;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private boolean closed;
    private boolean missed;

    /** For the calling thread. */
    public Deadline(SimDisk disk) {
        this.disk = disk;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The strike throws nothing.
    public void set(Duration from) {
        finished.completeOnTimeout(false, from.toNanos(), TimeUnit.NANOSECONDS).thenRun(this::strike);
    }

    private synchronized void strike() {
        if (!closed) {
            missed = true;
            disk.halt();
            body.interrupt();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        finished.complete(true);
        if (missed) {
            Thread.interrupted();
        }
    }
}
