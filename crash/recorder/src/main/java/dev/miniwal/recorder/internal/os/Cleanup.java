package dev.miniwal.recorder.internal.os;

import dev.miniwal.recorder.model.RecordingException;

/** An action that runs once: when this is closed, or when Ctrl-C ends the JVM first. */
public final class Cleanup implements AutoCloseable {
    private final Runnable action;
    private final Thread hook = new Thread(this::run, "miniwal cleanup");
    private boolean done;

    private Cleanup(Runnable action) {
        this.action = action;
    }

    public static Cleanup of(Runnable action) {
        Cleanup cleanup = new Cleanup(action);
        Runtime.getRuntime().addShutdownHook(cleanup.hook);
        return cleanup;
    }

    private synchronized void run() {
        if (!done) {
            done = true;
            action.run();
        }
    }

    @Override
    public void close() {
        run();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // What the caller saw of its killed children is no result, so it must not go on to report it.
            throw new RecordingException("interrupted", shuttingDown);
        }
    }
}
