package dev.miniwal.storage.spi;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import dev.miniwal.engine.Transaction;
import dev.miniwal.engine.settings.Setting;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.settings.Unit;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.storage.internal.page.Page;
import dev.miniwal.storage.internal.transaction.Participant;
import dev.miniwal.storage.internal.transaction.Transactions;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.storage.spi.lock.Supervisor;
import dev.miniwal.wal.RecoveryInProgressException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of one data directory, and the engine under them. Safe for any thread. It has no thread of its own. */
public final class Storage implements AutoCloseable {
    private static final long DEFAULT_POOL_BYTES = 128 << 20;

    /** In a small heap, the default is a quarter of it. */
    public static final Setting<Long> SHARED_BUFFERS = Setting.size(
            "shared_buffers",
            Setting.Context.START,
            Unit.BYTES.format(Math.min(DEFAULT_POOL_BYTES, Runtime.getRuntime().maxMemory() / 4 & -(1 << 20))),
            Unit.PAGES,
            16,
            Integer.MAX_VALUE / 2,
            "The most memory that cached pages of tables may take.");

    public static final Setting<SalvagedRows> SALVAGED_ROWS = Setting.choice(
            "salvaged_rows",
            Setting.Context.RELOAD,
            SalvagedRows.NONE,
            "What can be read from a table that a salvage has quarantined.");

    public static final Setting<Boolean> HOT_STANDBY =
            Setting.bool("hot_standby", Setting.Context.START, true, "Lets a standby answer queries.");

    public static final Setting<Duration> MAX_STANDBY_STREAMING_DELAY = Setting.time(
            "max_standby_streaming_delay",
            Setting.Context.RELOAD,
            "30s",
            Unit.MILLISECONDS,
            -1,
            Integer.MAX_VALUE,
            "How far replay may fall behind for a query, before it cancels that. -1 is no limit.");

    public static final Setting<Long> RECOVERY_CHECKPOINT_THRESHOLD = Setting.size(
            "recovery_checkpoint_threshold",
            Setting.Context.START,
            "16MB",
            Unit.PAGES,
            0,
            Integer.MAX_VALUE,
            "After replaying this much log, queries do not wait for the checkpoint that follows.");

    public static final List<Setting<?>> SETTINGS = List.of(
            SHARED_BUFFERS, RECOVERY_CHECKPOINT_THRESHOLD, SALVAGED_ROWS, HOT_STANDBY, MAX_STANDBY_STREAMING_DELAY);

    private final Engine engine;
    private final Relations relations;
    private final TableState state;
    private final Mutex openingLock;
    private final Mutex closeLock;

    /** The thread that holds the opening lock. */
    private volatile @Nullable Thread opener;

    private volatile @Nullable List<CatalogEntry> atStart;

    /** Null until recovery is over and somebody needs the tables. */
    private volatile @Nullable Transactions transactions;

    private Storage(Engine engine, TableState state) {
        this.engine = engine;
        this.relations = state.relations();
        this.state = state;
        relations.guardUnlogged(this::beforeUnloggedUse);
        this.openingLock = state.host().newMutex();
        this.closeLock = state.host().newMutex();
    }

    /** Declares {@link #SETTINGS}, makes the tables the engine's state, and opens the engine. */
    public static Storage open(EngineBuilder builder) {
        TableState state = new TableState();
        Engine engine = builder.declare(SETTINGS)
                .hostedState(state::on)
                .hotState(state::consistent)
                .open();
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

    /** The pool fills up as it is used, so one that is too large for the heap would stop the engine much later. */
    static int poolPages(Settings settings) {
        long bytes = settings.get(SHARED_BUFFERS);
        long heap = Runtime.getRuntime().maxMemory();
        if (bytes > heap / 5 * 3) {
            throw new SettingException(
                    SettingException.Kind.BAD_VALUE,
                    "bad value for shared_buffers: " + SHARED_BUFFERS.show(bytes) + " does not fit a heap of "
                            + (heap >> 20) + "MB",
                    "It can take at most three fifths of the heap. Lower it, or raise -Xmx.");
        }
        return (int) (bytes / Page.SIZE);
    }

    /** For checkpoints, settings, reading the log and abandoning. Transactions go through {@link #newSession}. */
    public Engine engine() {
        return engine;
    }

    /** A session needs no closing once its transaction has ended. */
    public StorageSession newSession(Supervisor supervisor) {
        Transactions open = transactions;
        return open != null
                ? session(open, supervisor)
                : new StandbySession(
                        () -> openForReading().map(readable -> session(readable, supervisor)), this::refusal);
    }

    private Optional<Transactions> openForReading() {
        return engine.isInRecovery() ? state.readers() : Optional.of(openTables());
    }

    /** A standby has none of their rows, and after a promotion not even a reader may come before they are emptied. */
    private void beforeUnloggedUse() {
        if (engine.isInRecovery()) {
            throw new StorageException("0A000", "cannot access unlogged relations during recovery");
        } else if (!Thread.currentThread().equals(opener)) {
            openForWriting();
        }
    }

    private RuntimeException refusal() {
        return engine.settings().get(HOT_STANDBY)
                ? new StorageException("57P03", "the standby has yet to replay enough log to be consistent")
                : new RecoveryInProgressException();
    }

    /** Call it before a statement writes, with no latch held. After a promotion the first call clears up, as a start does. */
    public void openForWriting() {
        if (transactions == null) {
            openTables();
        }
    }

    /** What the catalog held when the tables were opened. None while recovery lasts. */
    public List<String> namesAtStart() {
        return Objects.requireNonNullElse(atStart, List.<CatalogEntry>of()).stream()
                .map(CatalogEntry::name)
                .toList();
    }

    private Transactions openTables() {
        if (engine.isInRecovery()) {
            throw new RecoveryInProgressException();
        }
        openingLock.lock();
        try {
            opener = Thread.currentThread();
            Transactions open = transactions;
            if (open == null) {
                open = state.transactions();
                Participant repairer = participant(open, () -> {});
                state.salvageNote().ifPresent(new SalvageRepair(engine, relations, repairer, state.directory())::run);
                atStart = session(open, () -> {}).removeOrphans();
                boolean checkpointIsLate =
                        state.replayedLsn() > engine.control().redo().value();
                if (checkpointIsLate && atStart.stream().anyMatch(CatalogEntry::unlogged)) {
                    // Emptying them is not logged, so a second replay of the same log could miss their pages.
                    engine.checkpoint();
                }
                new UnloggedTables(relations, state.directory())
                        .atStart(atStart, engine.control().redo().value(), state.hasReplayed(), repairer.xact());
                transactions = open;
            }
            return open;
        } finally {
            opener = null;
            openingLock.unlock();
        }
    }

    private TableSession session(Transactions open, Supervisor supervisor) {
        return new TableSession(relations, participant(open, supervisor), atStart);
    }

    private Participant participant(Transactions open, Supervisor supervisor) {
        Transaction xact = engine.newTransaction();
        return new Participant(open, () -> xact, state.host().newWaitQueue(), supervisor);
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
