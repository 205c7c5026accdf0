package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.Checkpoint;
import dev.miniwal.checkpointer.internal.CheckpointedState;
import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.ControlData.Cut;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.LogGap;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Hosted;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Joins the user's state to the engine, in both directions. */
public final class StateBinding implements StateContext, Hosted, CheckpointedState {
    private final Host host;
    private final Path directory;
    private final Supplier<Settings> settings;
    private final DurableState state;
    private final TransactionIds ids;
    private final boolean wasSaved;
    private final Optional<LogGap> gap;

    private volatile Runnable beforeSaving = () -> {};

    /** At first nothing: in crash recovery, all that the state can hold is already durable in the log. */
    private volatile LongConsumer beforeWriting = lsn -> {};

    StateBinding(Host host, Recipe recipe, Supplier<Settings> settings, TransactionIds ids, ControlData control) {
        this.host = host;
        this.directory = recipe.files().root();
        this.settings = settings;
        this.state = recipe.state();
        this.ids = ids;
        this.gap = Optional.of(control.cut())
                .filter(Cut::isPending)
                .map(cut -> new LogGap(new Lsn(cut.atLsn()), new Lsn(cut.resumeLsn())));
        this.wasSaved = control.owner().hasSaved(state.name());
    }

    void beforeWriting(LongConsumer action) {
        beforeWriting = action;
    }

    @Override
    public Host host() {
        return host;
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Settings settings() {
        return settings.get();
    }

    @Override
    public boolean wasSaved() {
        return wasSaved;
    }

    @Override
    public long nextTransactionId() {
        return ids.next();
    }

    @Override
    public void flushLogBeforeWriting(long lsn) {
        if (host.upholds(Safeguard.WAL_BEFORE_DATA)) {
            beforeWriting.accept(lsn);
        }
    }

    void beforeSaving(Runnable action) {
        beforeSaving = action;
    }

    @Override
    public Optional<LogGap> gap() {
        return gap;
    }

    @Override
    public void save(Checkpoint checkpoint) {
        beforeSaving.run();
        state.save(checkpoint);
    }
}
