package dev.miniwal.recorder.internal.os;

import dev.miniwal.recorder.model.RecordingException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Something that must not outlive its use: it is released when this is closed, or when Ctrl-C ends the JVM first. Then
 * the newest goes first, so that a process is dead before its folder is deleted.
 */
public final class Cleanup<T> implements AutoCloseable {
    /** Its lock guards the flag too, and makes acquiring and being listed one step. */
    private static final Deque<Cleanup<?>> OPEN = new ArrayDeque<>();

    private static boolean shuttingDown;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::releaseAll, "miniwal cleanup"));
    }

    private final T resource;
    private final Consumer<T> release;
    private boolean released;

    /** Makes the thing. */
    public interface Source<T> {
        T acquire() throws IOException;
    }

    private Cleanup(T resource, Consumer<T> release) {
        this.resource = resource;
        this.release = release;
    }

    public static <T> Cleanup<T> of(Source<T> source, Consumer<T> release) throws IOException {
        synchronized (OPEN) {
            requireRunning();
            Cleanup<T> cleanup = new Cleanup<>(source.acquire(), release);
            OPEN.push(cleanup);
            return cleanup;
        }
    }

    public T get() {
        return resource;
    }

    private static void releaseAll() {
        List<Cleanup<?>> open;
        synchronized (OPEN) {
            shuttingDown = true;
            open = List.copyOf(OPEN);
        }
        open.forEach(Cleanup::release);
    }

    private synchronized void release() {
        if (!released) {
            released = true;
            release.accept(resource);
        }
    }

    @Override
    public void close() {
        release();
        synchronized (OPEN) {
            OPEN.remove(this);
            requireRunning();
        }
    }

    /** What the caller saw of a child that Ctrl-C killed is no result, so it must not go on to report it. */
    private static void requireRunning() {
        if (shuttingDown) {
            throw new RecordingException("interrupted");
        }
    }
}
