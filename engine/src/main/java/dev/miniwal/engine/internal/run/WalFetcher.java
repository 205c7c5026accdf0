package dev.miniwal.engine.internal.run;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.restore.ArchiveRecovery;
import dev.miniwal.archive.spi.restore.IncomingLog;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Scheduler;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A standby's turns between its archive and its primary. For the thread that replays, but for the positions. */
final class WalFetcher {
    private static final EventLog LOG = EventLog.of(WalFetcher.class);

    private record Session(String primary, IncomingLog incoming, Replicator.Receiver receiver) {}

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final Supplier<Settings> settings;
    private final ArchiveRecovery recovery;
    private final Replicator replicator;

    private volatile @Nullable Session session;
    private volatile long receivedLsn;
    private List<?> lastTried = List.of();
    private long lastTriedNanos;
    private boolean distrust;

    WalFetcher(
            Scheduler scheduler,
            Fuse fuse,
            Supplier<Settings> settings,
            ArchiveRecovery recovery,
            Replicator replicator) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.settings = settings;
        this.recovery = recovery;
        this.replicator = replicator;
    }

    /** Replays what is there now, and says whether it ran out of log. With {@code last}, no more will come. */
    boolean replay(Predicate<LogRecord> holdsBack, boolean last) {
        Session current = session;
        if (current != null) {
            boolean goesOn = !last && !current.receiver.isOver() && current.primary.equals(replicator.primary());
            if (goesOn) {
                return replayStream(current, holdsBack);
            }
            end(current);
        }
        return recovery.replayAvailable(
                holdsBack, !last && !replicator.primary().isEmpty());
    }

    private boolean replayStream(Session current, Predicate<LogRecord> holdsBack) {
        long flushedLsn = current.incoming.flushedLsn();
        boolean ranOut = recovery.replayStreamed(flushedLsn, holdsBack);
        current.receiver.replayed(recovery.replayLsn());
        Optional<String> flaw = ranOut ? recovery.flawBefore(flushedLsn) : Optional.empty();
        if (flaw.isPresent()) {
            LOG.warn("the streamed log is invalid: {}", flaw.get());
            distrust = true;
            end(current);
        }
        return ranOut && flaw.isEmpty();
    }

    private void end(Session current) {
        current.receiver.stop();
        receivedLsn = receivedLsn();
        session = null;
        recovery.endStream();
    }

    /** Where replay has run out of log: asks the primary for more, unless the same request is under way or has just ended. */
    void connect(Runnable news) {
        String primary = replicator.primary();
        TimelineHistory history = recovery.history();
        List<?> request = List.of(primary, history, history.timelineAt(recovery.replayLsn()));
        if (session == null && !primary.isEmpty() && (!request.equals(lastTried) || untilNextTry() <= 0)) {
            lastTried = request;
            lastTriedNanos = scheduler.nanoTime();
            IncomingLog incoming = recovery.beginStream(fuse, () -> Options.fill(settings.get()), distrust, news);
            distrust = false;
            replicator
                    .receive(incoming, news)
                    .ifPresentOrElse(
                            receiver -> session = new Session(primary, incoming, receiver), recovery::endStream);
        }
    }

    private long untilNextTry() {
        return retryNanos() - (scheduler.nanoTime() - lastTriedNanos);
    }

    private long retryNanos() {
        return settings.get().get(ArchiveSettings.WAL_RETRIEVE_RETRY_INTERVAL).toNanos();
    }

    /** How long replay may rest. A stream wakes it. */
    long idleNanos() {
        if (session != null) {
            return Scheduler.FOREVER;
        }
        return untilNextTry() > 0 && !lastTried.isEmpty() ? untilNextTry() : retryNanos();
    }

    /** 0 if nothing was streamed. */
    long receivedLsn() {
        Session current = session;
        boolean begun = current != null && current.incoming.flushedLsn() > current.incoming.startLsn();
        return begun ? Math.max(receivedLsn, requireNonNull(current).incoming.flushedLsn()) : receivedLsn;
    }

    /** How far the log is durable here, along the path that replay means to take. */
    ShippedLog.Position flushed() {
        TimelineHistory history = recovery.history();
        Session current = session;
        long lsn = recovery.replayLsn();
        if (current != null && current.incoming.flushedLsn() > current.incoming.startLsn()) {
            // A SWITCH takes replay to the end of a segment whose padding may still be on its way.
            lsn = Math.min(
                    current.incoming.flushedLsn(),
                    history.endOf(current.incoming.identity().timeline()));
        }
        return new ShippedLog.Position(history, lsn);
    }
}
