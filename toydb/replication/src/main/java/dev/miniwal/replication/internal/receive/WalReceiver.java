package dev.miniwal.replication.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.restore.IncomingLog;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.replication.internal.Threads;
import dev.miniwal.replication.spi.link.ConnInfo;
import dev.miniwal.replication.spi.link.Dialer;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.StandbyReport;
import dev.miniwal.replication.spi.link.WireMessage;
import dev.miniwal.replication.spi.status.ReceiverStatus;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.RecordTime;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One connection from a standby to its primary: it checks who that is, then writes and syncs what it streams, and reports
 * how far it has got. Replay decides when to start another.
 *
 * <p>In PostgreSQL: {@code WalReceiverMain}.
 */
public final class WalReceiver implements Replicator.Receiver {
    private static final EventLog LOG = EventLog.of(WalReceiver.class);

    /** Under a steady stream it syncs at least so often. */
    private static final int BATCH_BYTES = 1 << 20;

    /**
     * What all the receivers of one engine share.
     *
     * @param complaint the last failure, which is not logged again at every try
     */
    public record Ground(
            ShippedLog log,
            Dialer dialer,
            Threads threads,
            Scheduler scheduler,
            InstantSource clock,
            Fuse fuse,
            AtomicReference<String> complaint) {}

    private final Ground ground;
    private final ConnInfo primary;
    private final Optional<String> slot;
    private final IncomingLog incoming;

    /** Keeps the reports of two threads in order. */
    private final Mutex reportLock;

    private @Nullable Thread thread;
    private volatile @Nullable Link link;
    private volatile boolean streaming;
    private volatile boolean stopping;
    private volatile boolean over;

    private volatile long replayedLsn;
    private StandbyReport reported = StandbyReport.NONE;

    public WalReceiver(Ground ground, ConnInfo primary, Optional<String> slot, IncomingLog incoming) {
        this.ground = ground;
        this.primary = primary;
        this.slot = slot;
        this.incoming = incoming;
        this.reportLock = new Mutex(ground.scheduler());
        this.replayedLsn = incoming.startLsn();
    }

    public void start(Runnable ended) {
        thread = ground.threads().start("miniwal walreceiver", () -> {
            run();
            over = true;
            ended.run();
        });
    }

    private void run() {
        try (incoming) {
            ground.dialer().dial(primary, this::opened);
            awaitReady();
            if (!identify()) {
                stream();
                identify();
            }
            link().send(WireMessage.of(WireMessage.TERMINATE).build());
        } catch (IOException | WalException | IllegalArgumentException e) {
            String complaint = "cannot stream from " + primary.host() + ": "
                    + Objects.requireNonNullElse(e.getMessage(), "the connection was closed");
            if (!stopping
                    && !ground.fuse().isBlown()
                    && !complaint.equals(ground.complaint().getAndSet(complaint))) {
                LOG.warn("{}", complaint);
            }
        } catch (RuntimeException | Error e) {
            ground.fuse().panic(e);
        } finally {
            streaming = false;
            Optional.ofNullable(link).ifPresent(ground.threads()::close);
        }
    }

    private void opened(Link dialled) {
        link = dialled;
        ground.threads().opened(dialled);
        if (stopping) {
            dialled.close();
        }
    }

    private Link link() {
        return requireNonNull(link);
    }

    /** Checks who the primary is, and says whether it has a newer timeline, which replay must turn to first. */
    private boolean identify() throws IOException {
        List<String> identity = ask("IDENTIFY_SYSTEM");
        String ours = Long.toUnsignedString(incoming.identity().systemId());
        int timeline = Integer.parseInt(identity.get(1));
        if (!identity.get(0).equals(ours)) {
            throw new WalException(
                    "it is another database: its system id is " + identity.get(0) + ", and this standby's is " + ours);
        } else if (timeline < incoming.identity().timeline()) {
            throw new WalException("it is on timeline " + timeline + ", which is behind this standby's "
                    + incoming.identity().timeline());
        } else if (timeline > incoming.newestTimeline()
                && ground.log()
                        .settings()
                        .get(ArchiveSettings.RECOVERY_TARGET_TIMELINE)
                        .orElse("latest")
                        .equals("latest")) {
            incoming.learn(TimelineHistory.parse(
                    timeline, ask("TIMELINE_HISTORY " + timeline).get(1).getBytes(UTF_8)));

            return true;
        }
        return false;
    }

    private List<String> ask(String command) throws IOException {
        link().send(WireMessage.of(WireMessage.QUERY).string(command).build());
        List<String> row = awaitReady();
        if (row.size() < 2) {
            throw new ProtocolException("its answer to " + command + " has too few values");
        }
        return row;
    }

    /** Reads to the end of an answer, and returns its row if it has one. */
    private List<String> awaitReady() throws IOException {
        List<String> row = List.of();
        for (WireMessage message = next(); message.type() != WireMessage.READY; message = next()) {
            row = message.type() == WireMessage.ROW ? message.row() : row;
        }
        return row;
    }

    /** Returns where the timeline ends. */
    private void stream() throws IOException {
        link().send(WireMessage.of(WireMessage.QUERY)
                .string("START_REPLICATION "
                        + slot.map(name -> "SLOT \"" + name + "\" ").orElse("") + Lsn.format(incoming.startLsn())
                        + " TIMELINE " + incoming.identity().timeline())
                .build());
        if (next().type() == WireMessage.COPY_BOTH) {
            streaming = true;
            report(false, true);
            WireMessage message = next();
            while (message.type() != WireMessage.COPY_DONE) {
                take(message);
                WireMessage waiting =
                        incoming.writtenLsn() - incoming.flushedLsn() < BATCH_BYTES ? link().receive(0) : null;
                if (waiting == null) {
                    flush();
                }
                message = waiting == null ? next() : unlessError(waiting);
            }
            flush();
            endReports();
        }
        awaitReady();
    }

    private void take(WireMessage message) throws IOException {
        char kind = message.type() == WireMessage.COPY_DATA ? message.int8() : 0;
        if (kind != 'w' && kind != 'k') {
            throw message.unexpected();
        }
        long lsn = message.int64();
        message.int64();
        if (kind == 'w') {
            message.int64();
            boolean first = incoming.writtenLsn() == incoming.startLsn();
            incoming.write(lsn, message.body());
            if (first) {
                ground.complaint().set("");
                LOG.info(
                        "streaming from {} at {} on timeline {}",
                        primary.host(),
                        Lsn.format(lsn),
                        incoming.identity().timeline());
            }
        } else if (message.int8() != 0) {
            report(false, true);
        }
    }

    /** The first report is all that {@code remote_write} waits for. */
    private void flush() throws IOException {
        report(false, false);
        incoming.flush();
        report(false, false);
    }

    private WireMessage next() throws IOException {
        long patience = ReplicationSettings.patienceNanos(
                ground.log().settings().get(ReplicationSettings.WAL_RECEIVER_TIMEOUT));
        WireMessage message = link().receive(patience);
        if (message == null) {
            report(true, true);
            message = link().receive(patience);
        }
        if (message == null) {
            throw new IOException("it was silent for wal_receiver_timeout");
        }
        return unlessError(message);
    }

    private static WireMessage unlessError(WireMessage message) throws IOException {
        if (message.type() == WireMessage.ERROR) {
            throw new IOException(message.complaint());
        }
        return message;
    }

    private void report(boolean wantsAnswer, boolean evenIfUnchanged) throws IOException {
        reportLock.lock();
        try {
            long flushedLsn = incoming.flushedLsn();
            StandbyReport progress =
                    new StandbyReport(incoming.writtenLsn(), flushedLsn, Math.min(replayedLsn, flushedLsn));
            if (streaming && (evenIfUnchanged || !progress.equals(reported))) {
                reported = progress;
                link().send(progress.toMessage(RecordTime.now(ground.clock()), wantsAnswer));
            }
        } finally {
            reportLock.unlock();
        }
    }

    private void endReports() throws IOException {
        reportLock.lock();
        try {
            streaming = false;
            link().send(WireMessage.of(WireMessage.COPY_DONE).build());
        } finally {
            reportLock.unlock();
        }
    }

    @Override
    public void replayed(long lsn) {
        if (lsn != replayedLsn) {
            replayedLsn = lsn;
            try {
                report(false, false);
            } catch (IOException broken) {
                // The receiver's own thread finds that out, and says so.
            }
        }
    }

    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public void stop() {
        stopping = true;
        Optional.ofNullable(link).ifPresent(Link::close);
        ground.scheduler().join(requireNonNull(thread));
    }

    public Optional<ReceiverStatus> status() {
        return Optional.of(new ReceiverStatus(
                        primary,
                        slot,
                        incoming.identity().timeline(),
                        incoming.startLsn(),
                        incoming.writtenLsn(),
                        incoming.flushedLsn()))
                .filter(any -> streaming);
    }
}
