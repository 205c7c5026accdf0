package dev.miniwal.replication.internal.send;

import dev.miniwal.engine.settings.SynchronousCommit;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.replication.spi.link.StandbyReport;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.replication.spi.status.SenderStatus;
import dev.miniwal.replication.spi.status.StandbyNames;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;

/** The standbys that are connected, and the commits that wait for them. Safe for any thread. */
public final class Senders {
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** One connection. Its own threads write it. */
    static final class Peer {
        final int id;
        final String name;
        volatile SenderStatus.State state = SenderStatus.State.STARTUP;
        volatile int timeline;
        volatile long sentLsn;
        volatile StandbyReport progress = StandbyReport.NONE;

        Peer(int id, String name) {
            this.id = id;
            this.name = name;
        }

        /** A backup is no standby, though its stream of log reports like one. */
        boolean vouches() {
            return state == SenderStatus.State.STREAMING && progress.flushedLsn() != 0 && !name.equals("pg_basebackup");
        }
    }

    private final ShippedLog log;
    private final WaitQueue waiting;
    private final List<Peer> peers = new CopyOnWriteArrayList<>();
    private int lastId;

    /** What the synchronous standbys have confirmed between them. It stays true when one goes away. */
    private volatile StandbyReport confirmed = StandbyReport.NONE;

    public Senders(ShippedLog log, WaitQueue waiting) {
        this.log = log;
        this.waiting = waiting;
    }

    synchronized Optional<Peer> join(String name) {
        Optional<Peer> peer = Optional.of(new Peer(++lastId, name))
                .filter(any -> peers.size() < log.settings().get(ReplicationSettings.MAX_WAL_SENDERS));
        peer.ifPresent(peers::add);
        return peer;
    }

    void leave(Peer peer) {
        peers.remove(peer);
        update();
    }

    /** Takes in what has changed, and lets the waiting commits look again. */
    public void update() {
        names().ifPresent(this::confirm);
        waiting.wakeAll();
    }

    /** Only a primary counts, and only its own timeline: what a standby passed on may lie beyond the place where it forks. */
    private synchronized void confirm(StandbyNames names) {
        List<StandbyReport> reports = synchronous(names).stream()
                .filter(peer -> log.isWritingOn(peer.timeline))
                .map(peer -> peer.progress)
                .toList();
        if (reports.size() >= names.count()) {
            ToLongFunction<ToLongFunction<StandbyReport>> reached = position -> Math.max(
                    position.applyAsLong(confirmed),
                    reports.stream().mapToLong(position).sorted().toArray()[reports.size() - names.count()]);
            confirmed = new StandbyReport(
                    reached.applyAsLong(StandbyReport::writtenLsn),
                    reached.applyAsLong(StandbyReport::flushedLsn),
                    reached.applyAsLong(StandbyReport::replayedLsn));
        }
    }

    private Optional<StandbyNames> names() {
        return log.settings().get(ReplicationSettings.SYNCHRONOUS_STANDBY_NAMES);
    }

    private List<Peer> synchronous(StandbyNames names) {
        return peers.stream()
                .filter(peer -> peer.vouches() && names.priorityOf(peer.name) > 0)
                .sorted(Comparator.comparingInt(peer -> names.priorityOf(peer.name)))
                .limit(names.any() ? Long.MAX_VALUE : names.count())
                .toList();
    }

    /** Waits for as long as a commit's level asks, and returns false if it is cancelled first. */
    public boolean await(long commitEndLsn, SynchronousCommit level, BooleanSupplier cancelled) {
        if (!isConfirmed(commitEndLsn, level)) {
            waiting.await(() -> isConfirmed(commitEndLsn, level) || cancelled.getAsBoolean());
        }
        return isConfirmed(commitEndLsn, level);
    }

    private boolean isConfirmed(long lsn, SynchronousCommit level) {
        return names().isEmpty()
                || switch (level) {
                    case OFF, LOCAL -> true;
                    case REMOTE_WRITE -> confirmed.writtenLsn() >= lsn;
                    case ON -> confirmed.flushedLsn() >= lsn;
                    case REMOTE_APPLY -> confirmed.replayedLsn() >= lsn;
                };
    }

    /** Gives the standbys a few seconds to take the end of the log, so that one can take over with nothing lost. */
    public void drain(long endLsn) {
        waiting.await(
                () -> peers.stream().noneMatch(peer -> peer.sentLsn != 0 && peer.progress.writtenLsn() < endLsn),
                DRAIN_NANOS);
    }

    public List<SenderStatus> list() {
        Optional<StandbyNames> names = names();
        List<Peer> synchronous = names.map(this::synchronous).orElse(List.of());
        return peers.stream()
                .map(peer -> {
                    int priority = peer.progress.flushedLsn() == 0
                            ? 0
                            : names.map(listed -> listed.priorityOf(peer.name)).orElse(0);
                    SenderStatus.SyncState state =
                            priority == 0 ? SenderStatus.SyncState.ASYNC : SenderStatus.SyncState.POTENTIAL;
                    if (synchronous.contains(peer)) {
                        state = names.orElseThrow().any() ? SenderStatus.SyncState.QUORUM : SenderStatus.SyncState.SYNC;
                    }
                    return new SenderStatus(
                            peer.id, peer.name, peer.state, peer.sentLsn, peer.progress, priority, state);
                })
                .toList();
    }
}
