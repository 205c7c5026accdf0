package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.internal.CheckpointCause;
import dev.miniwal.checkpointer.internal.CheckpointOptions;
import dev.miniwal.checkpointer.internal.CheckpointProtocol;
import dev.miniwal.checkpointer.internal.CheckpointedState;
import dev.miniwal.checkpointer.internal.Checkpointer;
import dev.miniwal.checkpointer.internal.CommitInterlock;
import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.ControlFile;
import dev.miniwal.checkpointer.internal.Pacer;
import dev.miniwal.engine.internal.commit.CommitPath;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.engine.internal.directory.DataFiles;
import dev.miniwal.engine.internal.directory.DirectoryLock;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.wal.SegmentStatus;
import dev.miniwal.wal.host.Host;
import dev.miniwal.wal.host.Mutex;
import dev.miniwal.wal.internal.agent.BackgroundAgent;
import dev.miniwal.wal.internal.write.Log;
import dev.miniwal.walwriter.internal.Preallocator;
import dev.miniwal.walwriter.internal.WalWriter;
import java.util.List;
import java.util.function.Supplier;

/** The parts of an open engine, and the two ways in which they end. */
public final class RunningEngine {
    private final Host host;
    private final DataFiles files;
    private final DirectoryLock lock;
    private final LiveSettings settings;
    private final ControlFile control;
    private final CommitPath commitPath;
    private final CheckpointProtocol protocol;
    private final Checkpointer checkpointer;
    private final List<BackgroundAgent> agents;
    private final Mutex closeLock;

    RunningEngine(
            Host host,
            DataFiles files,
            DirectoryLock lock,
            LiveSettings settings,
            ControlFile control,
            Log log,
            TransactionIds ids,
            CheckpointedState state) {
        this.host = host;
        this.files = files;
        this.lock = lock;
        this.settings = settings;
        this.control = control;
        this.closeLock = host.newMutex();

        Supplier<CheckpointOptions> checkpointOptions = () -> Options.checkpoint(settings.get());
        CommitInterlock interlock = new CommitInterlock(host);
        WalWriter walWriter = new WalWriter(host, log, () -> Options.walWriter(settings.get()));
        Preallocator preallocator = new Preallocator(host, log, () -> Options.preallocator(settings.get()));
        this.commitPath = new CommitPath(host, log, ids, interlock, walWriter);
        this.protocol = new CheckpointProtocol(host, log, control, interlock, state, checkpointOptions);
        this.checkpointer = new Checkpointer(host, log, protocol, checkpointOptions);
        this.agents = List.of(preallocator, checkpointer, walWriter);
        log.observeWith((fromLsn, toLsn) -> {
            preallocator.advanced(fromLsn, toLsn);
            checkpointer.advanced(fromLsn, toLsn);
        });
    }

    void start(boolean afterReplay) {
        if (afterReplay) {
            protocol.take(CheckpointCause.END_OF_RECOVERY, Pacer.IMMEDIATE);
        } else {
            protocol.preallocate();
        }
        agents.forEach(BackgroundAgent::start);
    }

    public Host host() {
        return host;
    }

    public DataFiles files() {
        return files;
    }

    public LiveSettings settings() {
        return settings;
    }

    public ControlData control() {
        return control.data();
    }

    public Log log() {
        return commitPath.log();
    }

    public CommitPath commitPath() {
        return commitPath;
    }

    public void checkpoint() {
        host.fuse().check();
        checkpointer.checkpointNow();
    }

    public List<SegmentStatus> explainSegments() {
        return protocol.explainSegments();
    }

    public void reloadSettings() {
        host.fuse().check();
        settings.reload();
        agents.forEach(BackgroundAgent::wake);
    }

    /** Stops cleanly, so that the next start needs no replay. After a panic, there is only the letting go. */
    public void close() {
        closeLock.lock();
        try {
            if (!host.fuse().isBlown()) {
                host.injectionPoints().detachAll();
                agents.forEach(BackgroundAgent::stop);
                protocol.take(CheckpointCause.SHUTDOWN, Pacer.IMMEDIATE);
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
        agents.forEach(BackgroundAgent::stop);
        // Only when no operation is under way may the next engine have the directory.
        host.disk().closeAll();
        lock.close();
    }
}
