package dev.miniwal.engine.internal.run;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.internal.directory.DirectoryLock;
import dev.miniwal.engine.internal.recovery.Recovery;
import dev.miniwal.engine.internal.restore.ArchiveRecovery;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.RecoveryInProgressException;
import dev.miniwal.wal.WalException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open engine: a {@link Standby} for as long as it replays an archive, then a {@link Primary}; and its two ends. */
public final class RunningEngine {
    private final Parts parts;
    private final Host host;
    private final DirectoryLock lock;
    private final Mutex closeLock;
    private final WaitQueue promotion;
    private volatile @Nullable Standby standby;
    private volatile @Nullable Primary primary;

    RunningEngine(Parts parts, DirectoryLock lock) {
        this.parts = parts;
        this.host = parts.host();
        this.lock = lock;
        this.closeLock = host.newMutex();
        this.promotion = host.newWaitQueue();
    }

    void start() {
        parts.promotion().finish(parts.control());
        if (ArchiveRecovery.isCalledFor(
                host.disk(), parts.files(), parts.control().data())) {
            Standby replaying = new Standby(parts, this::becomePrimary);
            standby = replaying;
            replaying.catchUpAndStart();
        } else {
            becomePrimary(new Recovery(host, parts.files(), parts.control(), parts.state())
                    .run(parts.binding(), parts.binding()::beforeWriting));
        }
    }

    private void becomePrimary(Recovery.Outcome recovered) {
        Primary writing = new Primary(parts, recovered);
        writing.start(recovered);
        primary = writing;
        promotion.wakeAll();
    }

    public Parts parts() {
        return parts;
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
            lock.renew(host.disk(), parts.files());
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
        parts.settings().reload();
        forEachAgent(BackgroundAgent::wake);
    }

    /** Stops cleanly. A standby has nothing to write, and after a panic nothing may be written. */
    public void close() {
        closeLock.lock();
        try {
            if (!host.fuse().isBlown() && !isInRecovery()) {
                host.injectionPoints().detachAll();
                primary().shutDown();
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
        forEachAgent(BackgroundAgent::stop);
        // Only when no operation is under way may the next engine have the directory.
        host.disk().closeAll();
        lock.close();
    }

    /** The standby goes first, as it may be starting the others just now. */
    private void forEachAgent(Consumer<BackgroundAgent> action) {
        Optional.ofNullable(standby).ifPresent(action);
        Optional.ofNullable(primary).ifPresent(writing -> writing.agents().forEach(action));
        action.accept(parts.archiver());
    }
}
