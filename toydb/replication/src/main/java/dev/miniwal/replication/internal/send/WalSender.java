package dev.miniwal.replication.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.SlotException;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.replication.internal.Threads;
import dev.miniwal.replication.spi.backup.BackupCopier;
import dev.miniwal.replication.spi.link.Link;
import dev.miniwal.replication.spi.link.WireMessage;
import dev.miniwal.replication.spi.status.ReplicationSettings;
import dev.miniwal.replication.spi.status.SenderStatus;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.ClosedChannelException;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers one connection's commands of replication.
 *
 * <p>In PostgreSQL: {@code exec_replication_command}, less logical decoding and incremental backups.
 */
public final class WalSender {
    private static final EventLog LOG = EventLog.of(WalSender.class);
    private static final Set<String> BACKUP_OPTIONS = Set.of(
            "label",
            "progress",
            "checkpoint",
            "wait",
            "wal",
            "manifest",
            "tablespace_map",
            "verify_checksums",
            "target");

    /** What all the senders of one engine share. */
    public record Ground(
            ShippedLog log,
            Senders senders,
            Threads threads,
            Disk disk,
            Scheduler scheduler,
            InstantSource clock,
            Instruments instruments) {}

    private final Ground ground;
    private final ShippedLog log;
    private final Link link;
    private final Senders.Peer peer;
    private final Set<String> temporarySlots = new HashSet<>();

    private WalSender(Ground ground, Link link, Senders.Peer peer) {
        this.ground = ground;
        this.log = ground.log();
        this.link = link;
        this.peer = peer;
    }

    /** Returns when the connection has ended. */
    public static void serve(Ground ground, Link link, String name) {
        Optional<Senders.Peer> peer = ground.senders().join(name);
        try {
            if (peer.isEmpty()) {
                link.send(WireMessage.error(
                        "53300",
                        "too many connections for replication: max_wal_senders is "
                                + ground.log().settings().get(ReplicationSettings.MAX_WAL_SENDERS)));
            } else {
                new WalSender(ground, link, peer.get()).converse();
            }
        } catch (EOFException | ClosedChannelException | EngineStoppedException ended) {
            LOG.debug("standby {} has gone", name);
        } catch (IOException | WalException e) {
            LOG.info("the connection of standby \"{}\" has ended: {}", name.replaceAll("\\p{Cc}", "?"), e.getMessage());
        } finally {
            peer.ifPresent(ground.senders()::leave);
        }
    }

    private void converse() throws IOException {
        try {
            for (String command = nextCommand(); command != null; command = nextCommand()) {
                try {
                    answer(new CommandWords(command));
                } catch (EngineStoppedException e) {
                    throw e;
                } catch (Refusal
                        | WalException
                        | SettingException
                        | IllegalStateException
                        | IllegalArgumentException e) {
                    link.send(errorFor(e));
                }
            }
        } catch (ProtocolException e) {
            link.send(WireMessage.error("08P01", String.valueOf(e.getMessage())));
            throw e;
        } finally {
            temporarySlots.stream().filter(log.slots()::isTemporary).forEach(log.slots()::drop);
        }
    }

    /** Null at the end. */
    private @Nullable String nextCommand() throws IOException {
        link.send(WireMessage.of(WireMessage.READY).int8('I').build());
        while (true) {
            WireMessage message = link.receive(Scheduler.FOREVER - 1);
            if (message == null || message.type() == WireMessage.TERMINATE) {
                return null;
            } else if (message.type() == WireMessage.QUERY) {
                return message.string();
            } else if (message.type() != WireMessage.COPY_DATA && message.type() != WireMessage.COPY_DONE) {
                throw message.unexpected();
            }
        }
    }

    static WireMessage errorFor(RuntimeException failure) {
        String sqlState = Refusal.WRONG_STATE;
        if (failure instanceof Refusal refusal) {
            sqlState = refusal.sqlState;
        } else if (failure instanceof SlotException slot && slot.reason() == SlotException.Reason.EXISTS) {
            // pg_receivewal --if-not-exists goes by this.
            sqlState = "42710";
        }
        return WireMessage.error(sqlState, String.valueOf(failure.getMessage()));
    }

    private void answer(CommandWords words) throws IOException {
        String command = words.next().toUpperCase(Locale.ROOT);
        switch (command) {
            case "IDENTIFY_SYSTEM" -> {
                ShippedLog.Position end = log.flushed();
                Results.send(
                        link,
                        command,
                        "systemid timeline xlogpos dbname",
                        Long.toUnsignedString(log.identity().systemId()),
                        end.timeline(),
                        Lsn.format(end.lsn()),
                        null);
            }
            case "SHOW" -> {
                String name = words.next();
                Results.send(
                        link,
                        command,
                        "setting",
                        name.equals("data_directory_mode")
                                ? "0700"
                                : log.settings().show(name));
            }
            case "TIMELINE_HISTORY" -> {
                TimelineHistory history = historyOf(words.next("a timeline", Integer::parseInt));
                Results.send(
                        link,
                        command,
                        "filename content",
                        TimelineHistory.fileName(history.timeline()),
                        new String(history.encode(), UTF_8));
            }
            case "CREATE_REPLICATION_SLOT" -> createSlot(words);
            case "READ_REPLICATION_SLOT" -> readSlot(words.next());
            case "DROP_REPLICATION_SLOT" -> {
                String name = own(words.next());
                log.slots().drop(name);
                temporarySlots.remove(name);
                Results.complete(link, command);
            }
            case "START_REPLICATION" -> startReplication(words);
            case "BASE_BACKUP" -> backUp(words);
            default -> throw new Refusal(Refusal.SYNTAX, "a connection for replication has no command " + command);
        }
    }

    private TimelineHistory historyOf(int timeline) {
        return log.flushed()
                .history()
                .upTo(timeline)
                .orElseThrow(() ->
                        new Refusal(Refusal.WRONG_STATE, "timeline " + timeline + " is not in this server's history"));
    }

    private String own(String slot) {
        if (log.slots().isTemporary(slot) && !temporarySlots.contains(slot)) {
            throw new SlotException(SlotException.Reason.IN_USE, slot, "is a temporary one of another connection");
        }
        return slot;
    }

    private static void requirePhysical(CommandWords words) {
        if (words.accept("logical")) {
            throw new Refusal(Refusal.NOT_SUPPORTED, "miniwal has no logical decoding");
        }
        words.accept("physical");
    }

    private void createSlot(CommandWords words) throws IOException {
        String name = words.next();
        boolean temporary = words.accept("temporary");
        requirePhysical(words);
        boolean reserve = words.accept("reserve_wal")
                || isOn(words.options(Set.of("reserve_wal")).get("reserve_wal"));
        words.end();
        log.slots()
                .create(
                        name,
                        log.settings().get(ArchiveSettings.MAX_REPLICATION_SLOTS),
                        temporary,
                        () -> reserve ? log.reserved(name) : new Slot(name, 0, false));
        if (temporary) {
            temporarySlots.add(name);
        }
        Results.send(
                link,
                "CREATE_REPLICATION_SLOT",
                "slot_name consistent_point snapshot_name output_plugin",
                name,
                Lsn.format(0),
                null,
                null);
    }

    private void readSlot(String name) throws IOException {
        Optional<Slot> slot = log.slots().all().stream()
                .filter(each -> each.name().equals(name))
                .findFirst();
        Optional<Long> lsn = slot.filter(Slot::keepsLog).map(Slot::restartLsn);
        Results.send(
                link,
                "READ_REPLICATION_SLOT",
                "slot_type restart_lsn restart_tli",
                slot.isPresent() ? "physical" : null,
                lsn.map(Lsn::format).orElse(null),
                lsn.map(log.flushed().history()::timelineAt).orElse(null));
    }

    private void startReplication(CommandWords words) throws IOException {
        Optional<String> slot = words.accept("slot") ? Optional.of(own(words.next())) : Optional.empty();
        requirePhysical(words);
        long startLsn = words.next("a position", Lsn::parse).value();
        ShippedLog.Position end = log.flushed();
        int timeline = words.accept("timeline")
                ? historyOf(words.next("a timeline", Integer::parseInt)).timeline()
                : end.timeline();
        words.end();
        long forkLsn = end.history().endOf(timeline);
        if (startLsn > Math.min(forkLsn, end.lsn())) {
            throw new Refusal(
                    Refusal.WRONG_STATE,
                    "the stream would start at " + Lsn.format(startLsn) + ", but timeline " + timeline
                            + (startLsn > forkLsn
                                    ? " was left at " + Lsn.format(forkLsn)
                                    : " is flushed only up to " + Lsn.format(end.lsn())));
        }
        slot.ifPresent(name -> log.slots().follow(name, () -> log.reserved(name)));
        try {
            if (startLsn < forkLsn) {
                new LogStream(ground, link, peer, timeline, slot).run(startLsn);
            }
        } finally {
            slot.ifPresent(log.slots()::unfollow);
        }
        TimelineHistory history = log.flushed().history();
        if (timeline < history.timeline()) {
            Results.send(
                    link,
                    "START_STREAMING",
                    "next_tli next_tli_startpos",
                    history.timelineAt(history.endOf(timeline)),
                    Lsn.format(history.endOf(timeline)));
        } else {
            Results.complete(link, "START_STREAMING");
        }
        Results.complete(link, "START_REPLICATION");
    }

    private void backUp(CommandWords words) throws IOException {
        Map<String, String> options = words.options(BACKUP_OPTIONS);
        words.end();
        if (!options.getOrDefault("target", "client").equals("client")) {
            throw new Refusal(Refusal.NOT_SUPPORTED, "a backup can only be sent to its client");
        }
        peer.state = SenderStatus.State.BACKUP;
        TarSink tar = new TarSink(link, ground.clock().instant());
        String title = options.getOrDefault("label", "base backup").replaceAll("\\p{Cc}|\\R", " ");
        long endLsn = new BackupCopier(ground.disk(), log, tar)
                .copy(title, Optional.of("base_backup_" + peer.id).filter(name -> isOn(options.get("wal"))));
        if (isOn(options.getOrDefault("wait", "true"))) {
            log.backup().awaitArchived(endLsn, this::hasLeft);
        }
        tar.finish(endLsn, isOn(options.get("manifest")));
        Results.complete(link, "BASE_BACKUP");
        peer.state = SenderStatus.State.STARTUP;
    }

    private boolean hasLeft() {
        try {
            return link.receive(1) != null;
        } catch (IOException gone) {
            return true;
        }
    }

    private static boolean isOn(@Nullable String option) {
        return option != null && !option.matches("(?i)false|off|no|0");
    }
}
