package dev.miniwal.storage.spi;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.Unit;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Transactions;
import dev.miniwal.wal.RecoveryInProgressException;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
    private final Relations relations;
    private final TableState state;
    private final Mutex openingLock;
    private final Mutex closeLock;

    /** Null until recovery is over and somebody needs the tables. */
    private volatile @Nullable Transactions transactions;

    private Storage(Engine engine, TableState state) {
        this.engine = engine;
        this.relations = state.relations();
        this.state = state;
        this.openingLock = state.host().newMutex();
        this.closeLock = state.host().newMutex();
    }

    /** Declares {@link #SHARED_BUFFERS}, makes the tables the engine's state, and opens the engine. */
    public static Storage open(EngineBuilder builder) {
        TableState state = new TableState();
        Engine engine = builder.declare(List.of(SHARED_BUFFERS)).state(state).open();
        try {
            Storage storage = new Storage(engine, state);
            if (!engine.isInRecovery()) {
                storage.openTables();
            }
            return storage;
        } catch (RuntimeException | Error e) {
            engine.abandon();
            throw e;
        }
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
        Transactions open = transactions;
        return open != null
                ? session(open, checkCancelled)
                : new StandbySession(() -> session(openTables(), checkCancelled));
    }

    private Transactions openTables() {
        if (engine.isInRecovery()) {
            throw new RecoveryInProgressException();
        }
        openingLock.lock();
        try {
            Transactions open = transactions;
            if (open == null) {
                open = state.transactions();
                session(open, () -> {}).removeOrphans();
                transactions = open;
            }
            return open;
        } finally {
            openingLock.unlock();
        }
    }

    private TableSession session(Transactions open, Runnable checkCancelled) {
        Transaction log = engine.newTransaction();
        WaitQueue wakeUps = state.host().newWaitQueue();
        return new TableSession(relations, new Participant(open, () -> log, wakeUps, checkCancelled));
    }

    /** Closes the engine. It may be called again, and after the engine has stopped. */
    @Override
    public void close() {
        // A thread that is held at a point may hold a latch.
        engine.injectionPoints().detachAll();
        closeLock.lock();
        try (engine) {
            if (engine.isRunning() && !engine.isInRecovery()) {
                relations.close(engine.newTransaction());
            }
        } finally {
            closeLock.unlock();
        }
    }
}
