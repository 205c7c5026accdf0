package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.checkpointer.spi.CheckpointedState;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlData.Cut;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.LogGap;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.recovery.spi.Redo;
import dev.miniwal.recovery.spi.ResourceManager;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.ResourceManagers;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Joins the user's state to the engine, in both directions. */
public final class StateBinding implements StateContext, CheckpointedState {
    private final Scheduler scheduler;
    private final Instruments instruments;
    private final OpenDirectory directory;
    private final ControlData found;
    private final DurableState state;
    private final TransactionIds ids = new TransactionIds();

    // What these do depends on whether the engine is replaying or writing.
    private volatile LongConsumer beforeWriting = lsn -> {};
    private volatile Runnable beforeSaving = () -> {};

    StateBinding(Scheduler scheduler, Instruments instruments, OpenDirectory directory, DurableState state) {
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.directory = directory;
        this.found = directory.control().data();
        this.state = state;
    }

    public TransactionIds ids() {
        return ids;
    }

    DurableState state() {
        return state;
    }

    /** Has the state read what it saved, and returns the table that gives it its records. */
    Redo open() {
        if (!found.shutDown()
                && !found.owner().name().isEmpty()
                && !found.owner().name().equals(state.name())) {
            throw new WalException("\"" + directory() + "\" was not shut down, and its log belongs to the state \""
                    + found.owner().name()
                    + "\"; open it once with the program that wrote it, which alone can replay it");
        }
        state.open(this);
        Redo redo = new Redo(scheduler, instruments).register(ResourceManagers.TRANSACTION, (record, id) -> {
            if (RecordKind.COMMIT.matches(record)) {
                state.committed(id, record.end().value());
            }
        });
        ResourceManager custom = new ResourceManager() {
            @Override
            public void check(LogRecord record) {
                state.check(record);
            }

            @Override
            public void redo(LogRecord record, long transactionId) {
                state.redo(record, transactionId);
            }
        };
        IntStream.rangeClosed(ResourceManagers.NAMED, ResourceManagers.LAST_CUSTOM)
                .forEach(id -> redo.register(id, custom));
        return redo;
    }

    void beforeWriting(LongConsumer action) {
        beforeWriting = action;
    }

    void beforeSaving(Runnable action) {
        beforeSaving = action;
    }

    @Override
    public Path directory() {
        return directory.files().root();
    }

    @Override
    public Settings settings() {
        return directory.settings().get();
    }

    @Override
    public boolean wasSaved() {
        return found.owner().hasSaved(state.name());
    }

    @Override
    public Optional<LogGap> gap() {
        return Optional.of(found.cut())
                .filter(Cut::isPending)
                .map(cut -> new LogGap(new Lsn(cut.atLsn()), new Lsn(cut.resumeLsn())));
    }

    @Override
    public long nextTransactionId() {
        return ids.next();
    }

    @Override
    public void flushLogBeforeWriting(long lsn) {
        if (instruments.upholds(Safeguard.WAL_BEFORE_DATA)) {
            beforeWriting.accept(lsn);
        }
    }

    @Override
    public void save(Checkpoint checkpoint) {
        beforeSaving.run();
        state.save(checkpoint);
    }
}
