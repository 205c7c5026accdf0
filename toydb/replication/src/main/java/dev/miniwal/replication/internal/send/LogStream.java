package dev.miniwal.replication.internal.send;

import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.StandbyReport;
import dev.miniwal.replication.spi.link.WireMessage;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.replication.spi.status.SenderStatus;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordTime;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One timeline's log on its way to a standby. A thread of its own sends, a piece at a time, so a standby that stalls
 * costs one piece of memory. The connection's thread takes the standby's reports.
 *
 * <pre>
 *  log:       | 'w' | where it starts | how far there is log | the time | the bytes |
 *  keepalive: | 'k' | how far it has been sent | the time | 1 if it wants an answer |
 * </pre>
 *
 * <p>In PostgreSQL: {@code WalSndLoop}, where one process does both.
 */
final class LogStream {
    private static final EventLog LOG = EventLog.of(LogStream.class);
    private static final int PIECE_BYTES = 16 * LogLayout.PAGE_SIZE;
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long EAGER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** A slot is saved when its standby has been quiet for so long, or has finished a segment. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final WalSender.Ground ground;
    private final ShippedLog log;
    private final LogLayout layout;
    private final Link link;
    private final Senders.Peer peer;
    private final int timeline;
    private final Optional<String> slot;

    /** Held while a message of the stream is sent, so that none follows its end. */
    private final Mutex sendLock;

    private volatile boolean over;
    private volatile @Nullable RuntimeException failure;
    private long savedLsn;

    LogStream(WalSender.Ground ground, Link link, Senders.Peer peer, int timeline, Optional<String> slot) {
        this.ground = ground;
        this.log = ground.log();
        this.layout = log.identity().layout();
        this.link = link;
        this.peer = peer;
        this.timeline = timeline;
        this.slot = slot;
        this.sendLock = new Mutex(ground.scheduler());
    }

    /** Returns when both sides have said that they are done. */
    void run(long startLsn) throws IOException {
        peer.progress = StandbyReport.NONE;
        peer.timeline = timeline;
        peer.sentLsn = startLsn;
        peer.state = SenderStatus.State.CATCHUP;
        link.send(WireMessage.of(WireMessage.COPY_BOTH).int8(0).int16(0).build());
        ground.threads().start("miniwal walsender " + peer.name, this::sendAll);
        try {
            listen();
            send(WireMessage.of(WireMessage.COPY_DONE).build());
        } catch (IOException e) {
            if (failure instanceof Refusal || failure instanceof WalException) {
                throw new IOException(failure.getMessage(), e);
            }
            throw e;
        } finally {
            over = true;
            peer.state = SenderStatus.State.STARTUP;
        }
    }

    private void sendAll() {
        try (SegmentReader reader = new SegmentReader(ground.disk(), log)) {
            while (!over) {
                sendSome(reader);
            }
        } catch (IOException | OutOfMemoryError broken) {
            link.close();
        } catch (RuntimeException e) {
            failure = e;
            try (link) {
                send(WalSender.errorFor(e));
            } catch (IOException broken) {
                // The standby has gone, and the connection's thread reports the failure.
            }
        }
    }

    private void sendSome(SegmentReader reader) throws IOException {
        ShippedLog.Position flushed = log.flushed();
        boolean careful = ground.instruments().upholds(Safeguard.SEND_ONLY_FLUSHED);
        // A crash may take back what is only written, and a standby that had it could never follow again.
        long availableLsn = careful ? flushed.lsn() : Math.max(flushed.lsn(), log.writtenLsn());
        long endLsn = Math.min(availableLsn, flushed.history().endOf(timeline));
        long lsn = peer.sentLsn;
        slot.ifPresent(log.slots()::unlost);
        if (lsn < endLsn) {
            long toLsn =
                    Math.min(endLsn, Math.min(LogLayout.pageStart(lsn + PIECE_BYTES), layout.segmentCeiling(lsn + 1)));
            ByteBuffer piece = ByteBuffer.allocate((int) (toLsn - lsn));
            reader.read(flushed.history(), lsn, piece);
            if (!log.isWritingOn(flushed.timeline())) {
                // A standby may put the archive's copy in this file's place.
                reader.letGo();
            }
            peer.sentLsn = toLsn;
            noteCaughtUp(toLsn == endLsn);
            send(WireMessage.of(WireMessage.COPY_DATA)
                    .int8('w')
                    .int64(lsn)
                    .int64(endLsn)
                    .int64(now())
                    .bytes(piece.flip())
                    .build());
        } else if (lsn >= flushed.history().endOf(timeline)) {
            send(WireMessage.of(WireMessage.COPY_DONE).build());
        } else {
            noteCaughtUp(true);
            log.awaitFlushPast(lsn, careful ? IDLE_NANOS : EAGER_NANOS);
        }
    }

    private void noteCaughtUp(boolean caughtUp) {
        if (caughtUp && !over && peer.state == SenderStatus.State.CATCHUP) {
            peer.state = SenderStatus.State.STREAMING;
            ground.senders().update();
        }
    }

    private void send(WireMessage message) throws IOException {
        sendLock.lock();
        try {
            sendUnlessOver(message);
        } finally {
            sendLock.unlock();
        }
    }

    private void sendUnlessOver(WireMessage message) throws IOException {
        if (!over) {
            over = message.type() != WireMessage.COPY_DATA;
            link.send(message);
        }
    }

    /** If the sender is blocked, this thread must stay free to end the connection. */
    private void keepAlive(boolean wantsAnswer) throws IOException {
        if (sendLock.tryLock()) {
            try {
                sendUnlessOver(WireMessage.of(WireMessage.COPY_DATA)
                        .int8('k')
                        .int64(peer.sentLsn)
                        .int64(now())
                        .int8(wantsAnswer ? 1 : 0)
                        .build());
            } finally {
                sendLock.unlock();
            }
        }
    }

    private void listen() throws IOException {
        for (WireMessage message = next(); message.type() != WireMessage.COPY_DONE; message = next()) {
            char kind = message.type() == WireMessage.COPY_DATA ? message.int8() : 0;
            if (message.type() == WireMessage.TERMINATE) {
                saveSlot();
                throw new EOFException("the standby has left");
            } else if (kind == StandbyReport.KIND) {
                take(message);
            } else if (kind != 'h') {
                // 'h' is hot_standby_feedback, which miniwal does without.
                throw message.unexpected();
            }
        }
        saveSlot();
    }

    private WireMessage next() throws IOException {
        WireMessage message =
                slot.isPresent() && savedLsn < peer.progress.flushedLsn() ? link.receive(QUIET_NANOS) : null;
        long patience = ReplicationSettings.patienceNanos(log.settings().get(ReplicationSettings.WAL_SENDER_TIMEOUT));
        if (message == null) {
            saveSlot();
            message = link.receive(patience);
        }
        if (message == null) {
            keepAlive(true);
            message = link.receive(patience);
        }
        if (message == null) {
            throw new IOException("it was silent for wal_sender_timeout");
        }
        return message;
    }

    private void take(WireMessage report) throws IOException {
        StandbyReport progress = StandbyReport.read(report);
        report.int64();
        long furthestLsn = Math.max(progress.writtenLsn(), Math.max(progress.flushedLsn(), progress.replayedLsn()));
        if (furthestLsn > Math.max(peer.sentLsn, log.flushed().lsn())) {
            throw new ProtocolException(
                    "it reports log up to " + Lsn.format(furthestLsn) + ", which it was never sent");
        }
        peer.progress = progress;
        ground.senders().update();
        if (layout.segmentOf(progress.flushedLsn()) > layout.segmentOf(savedLsn)) {
            saveSlot();
        }
        if (report.int8() != 0) {
            keepAlive(false);
        }
    }

    private void saveSlot() {
        savedLsn = peer.progress.flushedLsn();
        try {
            slot.filter(name -> savedLsn > log.slots().unlost(name).restartLsn())
                    .ifPresent(name -> log.slots().advance(name, savedLsn));
        } catch (DiskException e) {
            LOG.warn("{}; the slot stays where it was", e.getMessage());
        }
    }

    private long now() {
        return RecordTime.now(ground.clock());
    }
}
