package dev.miniwal.engine.internal.restore;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.ControlData.Consistency;
import dev.miniwal.checkpointer.internal.ControlFile;
import dev.miniwal.checkpointer.internal.Restartpoints;
import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.checkpointer.internal.slot.SlotTable;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.internal.recovery.Recovery;
import dev.miniwal.engine.internal.recovery.Redo;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.CheckpointPayload;
import dev.miniwal.wal.internal.format.RecordKind;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Replays an archive into a directory: a backup that is being restored, or a standby. For one thread at a time.
 *
 * <p>A restore reads twice, like any recovery, so a gap or a missed target is found before anything changes. A standby
 * cannot, as its log has no end. Either can crash and start again: the control file says how far it must then get.
 */
public final class ArchiveRecovery {
    /** What it works with. */
    public record Context(
            Host host,
            DataFiles files,
            Supplier<Settings> settings,
            ControlFile control,
            DurableState state,
            TransactionIds ids,
            SlotTable slots,
            ArchiveQueue archiveQueue,
            Restartpoints restartpoints) {}

    private static final Logger LOG = Loggers.of(ArchiveRecovery.class);

    private final Context context;
    private final Disk disk;
    private final Shelves shelves;
    private final Route route;
    private final Redo redo;
    private final RestoredFiles restored;
    private final RestoreReader reader;
    private final Promotion promotion;
    private @Nullable LogRecord latestCheckpoint;
    private boolean hasLabel;
    private int passedOverTimeline;

    private ArchiveRecovery(Context context, Shelves shelves, Route route, TimelineHistory history, Redo redo) {
        boolean archivesAgain =
                context.settings().get().get(ArchiveSettings.ARCHIVE_MODE) == ArchiveSettings.Mode.ALWAYS;
        this.context = context;
        this.disk = context.host().disk();
        this.shelves = shelves;
        this.route = route;
        this.redo = redo;
        this.restored = new RestoredFiles(context.host(), shelves.wal(), route, context.archiveQueue(), archivesAgain);
        this.reader = new RestoreReader(shelves, route, history, restored);
        this.promotion = new Promotion(context.host(), context.files(), context.archiveQueue());
        this.hasLabel = route.fromBackup();
    }

    /** Whether the directory has a signal file, is a backup, or is in the middle of such a recovery. */
    public static boolean isCalledFor(Disk disk, DataFiles files, ControlData control) {
        return disk.exists(files.recoverySignal())
                || disk.exists(files.standbySignal())
                || control.isInArchiveRecovery()
                || BackupLabel.read(disk, files)
                        .filter(label -> label.isInACopy(disk, files))
                        .isPresent();
    }

    /** Checks what can be checked, and readies the directory for replay. */
    public static ArchiveRecovery begin(Context context, StateContext stateContext) {
        Host host = context.host();
        DataFiles files = context.files();
        Shelves shelves =
                new Shelves(host.disk(), files.wal(), Options.archiveSource(context.settings(), host, files.root()));
        if (shelves.archive().isEmpty()
                && (host.disk().exists(files.recoverySignal()) || host.disk().exists(files.standbySignal()))) {
            throw new WalException(
                    "\"" + files.root() + "\" has a signal file, so restore_command or archive_directory must be set");
        }
        Redo redo = new Redo(host, context.state());
        redo.requireRightState(files, context.control().data());
        context.state().open(stateContext);
        Route route = Route.plan(
                host, files, context.settings().get(), context.control().data());
        TimelineHistory history = route.chooseHistory(shelves, wantedTimeline(context));

        if (!route.standby()) {
            try (RestoreReader survey =
                    new RestoreReader(shelves, route, history, (timeline, segment, file, archived) -> file)) {
                Stream.iterate(survey.next(), Objects::nonNull, previous -> survey.next())
                        .forEach(redo::check);
                survey.requireProperEnd(true);
                // The state may now skip work that a later record undoes, so no replay may stop short of here.
                route = route.reaching(survey.endPoint());
            }
        }
        ArchiveRecovery recovery = new ArchiveRecovery(context, shelves, route, history, redo);
        recovery.prepare();
        return recovery;
    }

    private static String wantedTimeline(Context context) {
        return context.settings()
                .get()
                .get(ArchiveSettings.RECOVERY_TARGET_TIMELINE)
                .orElse("latest");
    }

    private void prepare() {
        LOG.info(
                "starting {} at {}",
                route.standby() ? "as a standby" : "recovery from the archive",
                Lsn.format(route.redoLsn()));
        // Whoever copied these files here has probably not synced them.
        context.files().syncAll(disk);
        context.archiveQueue().prepare();
        promotion.undoUnfinished(restored.directory());
        context.control()
                .write(context.control().data().inUseBy(context.state().name()).consistentAt(route.consistency()));
        if (hasLabel) {
            restored.dropCopiedLeftovers(route.redoLsn());
        }
        restored.keep(reader.history());
        context.slots().loseBelow(Long.MAX_VALUE, "the directory is being recovered from an archive");
        context.ids().continueFrom(context.control().data().checkpoint().nextXid());
    }

    /** Replays until the target, or the end of what is there now. */
    public void replayAvailable() {
        do {
            for (LogRecord record = reader.next(); record != null; record = reader.next()) {
                replay(record);
            }
        } while (!reader.isAtTarget() && followNewerTimeline());
    }

    private void replay(LogRecord record) {
        TransactionIds ids = context.ids();
        long transactionId = TransactionIds.widen(record.xid(), ids.next());
        ids.continueFrom(Math.max(ids.next(), transactionId + 1));
        redo.check(record);
        redo.apply(record, transactionId);
        boolean isCheckpoint =
                RecordKind.CHECKPOINT_ONLINE.matches(record) || RecordKind.CHECKPOINT_SHUTDOWN.matches(record);
        if (isCheckpoint) {
            latestCheckpoint = record;
            ids.continueFrom(
                    Math.max(ids.next(), CheckpointPayload.decode(record.data()).nextXid()));
        }
        boolean isNewCheckpoint = isCheckpoint
                && record.start().value() > context.control().data().recorded().startLsn();
        if (hasLabel ? !reader.awaitsBackupEnd() : isNewCheckpoint) {
            takeRestartpoint();
        }
    }

    /** The control file has taken over. Until the label is gone, a crash replays from it, so its log must stay. */
    private void retireLabel() {
        if (hasLabel) {
            Path label = context.files().backupLabel();
            disk.rename(label, label.resolveSibling(label.getFileName() + ".old"));
            disk.syncDirectory(context.files().root());
            hasLabel = false;
        }
    }

    private void takeRestartpoint() {
        Consistency replayed = reader.endPoint();
        promotion.removeFilesOffThePath(restored.directory(), reader.history(), replayed.timeline());
        context.restartpoints()
                .take(requireNonNull(latestCheckpoint), replayed, restored.directory(), this::retireLabel);
    }

    /** What a flush of the log is to a primary: before the state writes a change, say that replay must get this far. */
    public void requireReplayUpTo(long lsn) {
        ControlData control = context.control().data();
        if (!reader.awaitsBackupEnd()
                && lsn > control.consistency().lsn()
                && reader.endLsn() > control.consistency().lsn()) {
            context.control().write(control.consistentAt(reader.endPoint()));
        }
    }

    private boolean followNewerTimeline() {
        int current = reader.history().timeline();
        if (!route.standby() || !wantedTimeline(context).equals("latest")) {
            return false;
        }
        TimelineHistory newest =
                shelves.history(shelves.newestTimeline(current)).orElse(reader.history());
        if (newest.timeline() == current || newest.timeline() == passedOverTimeline) {
            return false;
        }
        if (newest.endOf(current) < reader.endLsn()) {
            LOG.warn(
                    "cannot follow timeline {}: it does not descend from timeline {} at {}, which is replayed already",
                    newest.timeline(),
                    current,
                    Lsn.format(reader.endLsn()));
            passedOverTimeline = newest.timeline();
            return false;
        }
        LOG.info("following timeline {} from {}", newest.timeline(), Lsn.format(newest.beginLsn()));
        restored.keep(newest);
        reader.switchTo(newest);
        return true;
    }

    /** Ends replay, and makes the first segment of a new timeline. A checkpoint on it must follow, then {@link Promotion#finish}. */
    public Recovery.Outcome fork() {
        reader.requireProperEnd(!route.standby());
        long endLsn = reader.endLsn();
        String reason = (reader.isAtTarget() ? route.target() : RecoveryTarget.NONE).description();
        TimelineHistory history =
                reader.history().fork(shelves.newestTimeline(reader.history().timeline()) + 1, endLsn, reason);
        reader.close();
        LOG.info(
                "recovery ends at {} ({}); the log goes on in timeline {}",
                Lsn.format(endLsn),
                reason,
                history.timeline());
        promotion.removeFilesOffThePath(
                restored.directory(), reader.history(), reader.endPoint().timeline());
        SegmentDirectory directory = promotion.begin(
                history, route.log(), restored.fileOf(route.log().layout().segmentEndingAt(endLsn)));
        return new Recovery.Outcome(
                directory,
                new LogEnd(reader.lastRecordLsn(), endLsn, endLsn, 0, reason),
                context.ids().next(),
                true);
    }

    public boolean isStandby() {
        return route.standby();
    }

    public boolean isAtTarget() {
        return reader.isAtTarget();
    }

    /** Safe for any thread. */
    public long replayLsn() {
        return reader.endLsn();
    }

    /** Safe for any thread. */
    public SegmentDirectory directory() {
        return restored.directory();
    }
}
