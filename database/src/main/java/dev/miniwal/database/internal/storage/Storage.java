package dev.miniwal.database.internal.storage;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Unit;

/** The tables of one data directory, and the engine under them. Safe for any thread. It has no thread of its own. */
public final class Storage implements AutoCloseable {
    public static final Setting<Long> SHARED_BUFFERS = Setting.size(
            "shared_buffers",
            Setting.Context.START,
            "128MB",
            Unit.PAGES,
            16,
            Integer.MAX_VALUE / 2,
            "The most memory that cached pages of tables may take.");

    private final Engine engine;

    private Storage(Engine engine) {
        this.engine = engine;
    }

    /** Declares {@link #SHARED_BUFFERS}, makes the tables the engine's state, and opens the engine. */
    public static Storage open(EngineBuilder builder) {
        return new Storage(builder.open());
    }

    /** For checkpoints, settings, reading the log and abandoning. Transactions go through {@link #newSession}. */
    public Engine engine() {
        return engine;
    }

    /**
     * A session needs no closing once its transaction has ended.
     *
     * @param checkCancelled throws to end a wait for a lock; it runs when a wait begins, after each {@link
     *     StorageSession#wake}, and between the pages of a scan or a vacuum
     */
    public StorageSession newSession(Runnable checkCancelled) {
        throw new UnsupportedOperationException("the tables are not built yet");
    }

    /** Closes the engine. It may be called again, and after the engine has stopped. */
    @Override
    public void close() {
        engine.close();
    }
}
