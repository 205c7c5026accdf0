package dev.miniwal.engine.internal.run;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.restore.ArchiveRecovery;
import dev.miniwal.archive.spi.restore.Promotion;
import dev.miniwal.archive.spi.restore.Restartpoints;
import dev.miniwal.archive.spi.restore.RestoreOptions;
import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.checkpointer.spi.OldSegmentRemoval;
import dev.miniwal.checkpointer.spi.WalRetention;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.internal.salvage.LogSources;
import dev.miniwal.engine.spi.standby.HotState;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.recovery.spi.RecordSource;
import dev.miniwal.recovery.spi.Recovery;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.RecoveryInProgressException;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.commit.TransactionIds;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open engine: a {@link Standby} for as long as it replays an archive, then a {@link Primary}; and its two ends. */
public final class RunningEngine {
    private final Host host;
    private final OpenDirectory directory;
    private final EngineState state;
    private final StateBinding binding;
    private final LogShipping shipping;
    private final WalRetention retention;
    private final OldSegmentRemoval removal;
    private final Replicator replicator;
    private final HotState hotState;
    private final Mutex closeLock;
    private final WaitQueue promotion;
    private volatile @Nullable Standby standby;
    private volatile @Nullable Primary primary;

    /** Puts the parts together. It changes nothing, and starts no thread. */
    RunningEngine(Host host, OpenDirectory directory, EngineState state, Replicator replicator, HotState hotState) {
        this.replicator = replicator;
        this.hotState = hotState;
        this.host = host;
        this.directory = directory;
        this.state = state;
        this.binding = new StateBinding(host.scheduler(), host.instruments(), directory, state.state());
        this.shipping = LogShipping.of(host, directory.files(), directory.layout(), directory.settings());
        this.retention = new WalRetention(directory.layout(), directory::checkpointOptions, shipping.holders());
        this.removal = new OldSegmentRemoval(
                host.disk(), host.instruments(), directory.layout(), retention, directory::checkpointOptions);
        this.closeLock = host.newMutex();
        this.promotion = host.newWaitQueue();
    }

    void start() {
        ControlFile control = directory.control();
        replicator.attach(host, new OfferedLog(this));
        newPromotion().finish(control);
        if (ArchiveRecovery.isCalledFor(host.disk(), directory.files().forRestores(), control.data())) {
            Standby replaying = new Standby(
                    host.scheduler(),
                    host.clock(),
                    host.fuse(),
                    directory.settings(),
                    shipping.archiver(),
                    beginArchiveRecovery(),
                    replicator,
                    this::becomePrimary);
            standby = replaying;
            replaying.catchUpAndStart();
        } else {
            Recovery recovery = new Recovery(
                    host.disk(),
                    host.scheduler(),
                    host.instruments(),
                    directory.files().wal(),
                    control,
                    directory.witness(),
                    binding.open());
            binding.beforeWriting(recovery::beforeStateWrites);
            becomePrimary(recovery.run(ownLog(), state.state().name()));
        }
    }

    private ArchiveRecovery beginArchiveRecovery() {
        RestoreOptions options = Options.restore(
                directory.settings(),
                host,
                directory.files().root(),
                !replicator.primary().isEmpty());
        shipping.queue().pause(!options.archivesAgain());
        Restartpoints restartpoints = new Restartpoints(
                host.scheduler(),
                host.fuse(),
                host.instruments(),
                directory.control(),
                binding,
                removal,
                directory::checkpointOptions);
        ArchiveRecovery recovery = new ArchiveRecovery(
                host.disk(),
                host.scheduler(),
                host.instruments(),
                directory.files().forRestores(),
                directory.control(),
                shipping.queue(),
                options,
                new ArchiveRecovery.Replay(
                        binding.open(),
                        binding.ids(),
                        restartpoints,
                        () -> hotState.consistent(requireNonNull(standby)::behindNanos)),
                this::ownLog);
        recovery.prepare(state.state().name(), shipping.slots());
        binding.beforeWriting(recovery::requireReplayUpTo);
        return recovery;
    }

    private RecordSource ownLog() {
        return LogSources.of(host, directory.files(), directory.control().data());
    }

    private Promotion newPromotion() {
        return new Promotion(
                host.disk(),
                host.scheduler(),
                host.instruments(),
                directory.files().forRestores(),
                shipping.queue());
    }

    private void becomePrimary(Recovery.Outcome recovered) {
        Primary writing = new Primary(host, directory, binding, shipping, removal, recovered);
        writing.start(recovered, newPromotion(), standby != null);
        primary = writing;
        promotion.wakeAll();
    }

    public Host host() {
        return host;
    }

    public OpenDirectory directory() {
        return directory;
    }

    public EngineState state() {
        return state;
    }

    public TransactionIds ids() {
        return binding.ids();
    }

    public LogShipping shipping() {
        return shipping;
    }

    public WalRetention retention() {
        return retention;
    }

    public boolean isInRecovery() {
        return primary == null;
    }

    public Role role() {
        Primary writing = primary;
        return writing != null ? writing : requireNonNull(standby);
    }

    /** Throws {@link RecoveryInProgressException} until there is one. */
    public Primary primary() {
        Primary writing = primary;
        if (writing == null) {
            host.fuse().check();
            throw new RecoveryInProgressException();
        }
        return writing;
    }

    public void requirePrimary() {
        primary();
    }

    public Optional<Lsn> replayLsn() {
        return Optional.ofNullable(standby).map(replaying -> new Lsn(replaying.writtenLsn()));
    }

    Optional<ReplayControl> replay() {
        return Optional.ofNullable(standby);
    }

    /** The control file's redo point is durable, and still there: no checkpoint removes what lies past it. */
    public Slot reservedSlot(String name) {
        return new Slot(
                name,
                directory.control().data().redoLsn(),
                false,
                Optional.ofNullable(primary)
                        .map(writing ->
                                new Slot.Commits(ids().next(), writing.log().flushedLsn())));
    }

    public boolean promote(long timeoutNanos) {
        host.fuse().check();
        if (!isInRecovery()) {
            throw new IllegalStateException("recovery is not in progress");
        }
        requireNonNull(standby).requestPromotion();
        return promotion.await(() -> !isInRecovery(), timeoutNanos);
    }

    /** Stops the engine if it has lost its directory to another. */
    public void renewLock() {
        try {
            directory.lock().renew(host.disk(), directory.files());
        } catch (WalException e) {
            throw host.fuse().panic(e);
        }
    }

    public void checkpoint() {
        host.fuse().check();
        Optional.ofNullable(primary).ifPresent(Primary::checkpoint);
    }

    public void reloadSettings() {
        host.fuse().check();
        directory.settings().reload();
        forEachAgent(BackgroundAgent::wake);
        replicator.reloaded();
    }

    /** Stops cleanly. A standby has nothing to write, and after a panic nothing may be written. */
    public void close() {
        closeLock.lock();
        try {
            if (!host.fuse().isBlown() && !isInRecovery()) {
                host.instruments().injectionPoints().detachAll();
                primary().shutDown();
                replicator.drain(primary().durableLsn());
            }
        } finally {
            letGo("the engine is closed");
            closeLock.unlock();
        }
    }

    public void abandon() {
        letGo("the engine was abandoned");
    }

    private void letGo(String why) {
        host.fuse().blow(why);
        // Twice: replay may be blocked on a link, and may start a receiver as it ends.
        replicator.stop();
        forEachAgent(BackgroundAgent::stop);
        replicator.stop();
        // Only when no operation is under way may the next engine have the directory.
        host.disk().closeAll();
        directory.lock().close();
    }

    /** The standby goes first, as it may be starting the others just now. */
    private void forEachAgent(Consumer<BackgroundAgent> action) {
        Optional.ofNullable(standby).ifPresent(action);
        Optional.ofNullable(primary).ifPresent(writing -> writing.agents().forEach(action));
        action.accept(shipping.archiver());
    }
}
