package dev.miniwal.archive.spi.restore;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.ship.ArchiveQueue;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlData.MinRecoveryPoint;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.recovery.spi.RecordSource;
import dev.miniwal.recovery.spi.Recovery;
import dev.miniwal.recovery.spi.Redo;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.segment.FillMethod;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replays an archive into a directory: a backup that is being restored, or a standby. For one thread at a time.
 *
 * <p>A restore reads twice, like any recovery, so a gap or a missed target is found before anything changes. A standby
 * cannot, as its log has no end. Either can crash and start again: the control file says how far it must then get.
 */
public final class ArchiveRecovery {

    private static final EventLog LOG = EventLog.of(ArchiveRecovery.class);

    private final Disk disk;
    private final Scheduler scheduler;
    private final Instruments instruments;
    private final RestoreFiles files;
    private final ControlFile control;
    private final Replay replay;
    private final WalSearchPath searchPath;
    private final RecoveryPlan plan;
    private final boolean followsLatest;
    private final RestoredFiles restored;
    private final RestoreReader reader;
    private final Promotion promotion;

    private @Nullable LogRecord latestCheckpoint;
    private boolean hasLabel;
    private boolean announced;
    private int passedOverTimeline;
    private volatile long replayLsn;

    /** What each record is given to. {@code consistent} runs between two records, once the state may be read. */
    public record Replay(Redo redo, TransactionIds ids, Restartpoints restartpoints, Runnable consistent) {}

    /**
     * Checks what can be checked. It changes nothing until the way is known to be clear.
     *
     * @param ownLog the directory's own log, which counts if it crashed before it was given a signal file
     */
    public ArchiveRecovery(
            Disk disk,
            Scheduler scheduler,
            Instruments instruments,
            RestoreFiles files,
            ControlFile control,
            ArchiveQueue queue,
            RestoreOptions options,
            Replay replay,
            Supplier<RecordSource> ownLog) {
        this.disk = disk;
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.files = files;
        this.control = control;
        this.replay = replay;
        this.followsLatest = options.timeline().equals("latest");
        this.searchPath = new WalSearchPath(disk, files.wal(), options.archive());
        boolean needsArchive = disk.exists(files.standbySignal())
                ? !options.hasPrimary() && !disk.exists(files.streamed())
                : disk.exists(files.recoverySignal());
        if (needsArchive && searchPath.archive().isEmpty()) {
            throw new WalException(
                    "\"" + files.root() + "\" has a signal file, so restore_command or archive_directory must be set"
                            + (disk.exists(files.standbySignal()) ? ", or primary_conninfo" : ""));
        }
        RecoveryPlan first = RecoveryPlan.of(disk, files, options.target(), control.data(), ownLog);
        TimelineHistory history = first.chooseHistory(searchPath, options.timeline());
        this.plan = first.standby()
                ? first
                : surveyed(first, searchPath, history, replay.redo(), disk.exists(files.streamed()));
        this.restored = new RestoredFiles(disk, scheduler, instruments, files, plan, queue, options.archivesAgain());
        this.reader = new RestoreReader(searchPath, plan, history, restored);
        this.promotion = new Promotion(disk, scheduler, instruments, files, queue);
        this.hasLabel = plan.fromBackup();
        this.replayLsn = plan.redoLsn();
    }

    /** Whether the directory has a signal file, is a backup, or is in the middle of such a recovery. */
    public static boolean isCalledFor(Disk disk, RestoreFiles files, ControlData control) {
        return disk.exists(files.recoverySignal())
                || disk.exists(files.standbySignal())
                || control.minRecoveryPoint().isSet()
                || BackupLabel.read(disk, files)
                        .filter(label -> label.isInACopy(disk, files))
                        .isPresent();
    }

    private static RecoveryPlan surveyed(
            RecoveryPlan plan, WalSearchPath searchPath, TimelineHistory history, Redo redo, boolean streamed) {
        try (RestoreReader survey =
                new RestoreReader(searchPath, plan, history, (timeline, segment, file, archived) -> file)) {
            Stream.generate(() -> survey.next(record -> false))
                    .takeWhile(Objects::nonNull)
                    .forEach(redo::check);
            survey.requireProperEnd(true, streamed);
            // The state may now skip work that a later record undoes, so no replay may stop short of here.
            return plan.reaching(survey.endPoint());
        }
    }

    /** Readies the directory for replay. {@code owner} names the state that the log is opened for. */
    public void prepare(String owner, SlotTable slots) {
        LOG.info(
                "starting {} at {}",
                plan.standby() ? "as a standby" : "recovery from the archive",
                Lsn.format(plan.redoLsn()));
        // Whoever copied these files here has probably not synced them.
        disk.syncTree(files.root(), files.lock());
        Optional.ofNullable(files.root().getParent()).filter(disk::mayChange).ifPresent(disk::syncDirectory);
        if (disk.exists(files.streamed())) {
            searchPath.lastBegun(plan.identity()).ifPresent(restored::rewrite);
        }
        if (hasLabel || !plan.standby() || !control.data().minRecoveryPoint().isSet()) {
            // These were copied from the original. A slot that a standby has later is its own.
            slots.loseBelow(Long.MAX_VALUE, "the directory is being recovered from an archive");
        }
        restored.prepareMarks();
        promotion.undoUnfinished(restored.directory());
        control.write(control.data().inUseBy(owner).withMinRecoveryPoint(plan.minRecoveryPoint()));
        if (hasLabel) {
            restored.dropCopiedLeftovers(plan.redoLsn());
        }
        restored.keep(reader.history());
        replay.ids().continueFrom(control.data().checkpoint().nextXid());
    }

    /**
     * Replays until the target, the end of what is there now, or a record that is held back. Says whether it ran out of log.
     *
     * @param hasPrimary whether there is a primary to ask for what the archive lacks
     */
    public boolean replayAvailable(Predicate<LogRecord> holdsBack, boolean hasPrimary) {
        reader.failAtAGap(!hasPrimary);
        boolean ranOut = replayAll(holdsBack);
        while (ranOut && followNewerTimeline()) {
            ranOut = replayAll(holdsBack);
        }
        return ranOut;
    }

    private boolean replayAll(Predicate<LogRecord> holdsBack) {
        for (LogRecord record = reader.next(holdsBack); record != null; record = reader.next(holdsBack)) {
            replay(record);
            replayLsn = reader.endLsn();
            if (!announced && reader.isConsistent()) {
                announced = true;
                LOG.info("consistent at {}", Lsn.format(replayLsn));
                if (plan.standby()) {
                    replay.redo().goQuiet();
                }
                replay.consistent().run();
            }
        }
        return !reader.isAtTarget() && !reader.isHolding();
    }

    /**
     * Turns from the archive to a stream, where replay has run out of log.
     *
     * @param distrust whether to fetch again all that is not replayed, since it did not make a record
     */
    public IncomingLog beginStream(Fuse fuse, Supplier<FillMethod> fill, boolean distrust, Runnable news) {
        LogLayout layout = plan.identity().layout();
        int timeline = reader.history().timelineAt(replayLsn);
        long neededLsn = distrust
                ? replayLsn
                : Math.min(firstUnsureLsn(timeline), reader.history().endOf(timeline) - 1);
        long segment = layout.segmentOf(neededLsn);
        boolean begun = replayLsn > Math.max(layout.segmentStart(segment), plan.redoLsn());
        IncomingLog.Start start = new IncomingLog.Start(
                reader.history(),
                layout.segmentStart(segment),
                begun ? replayLsn : layout.segmentStart(segment),
                begun ? Optional.of(restored.fileOf(segment)) : Optional.empty());
        SegmentSupply supply =
                new SegmentSupply(disk, scheduler, fuse, instruments, restored.enter(timeline, segment), fill);
        reader.beginStream(restored::noteRead);
        return new IncomingLog(disk, fuse, instruments, restored, supply, start, news);
    }

    /**
     * Where reading failed, unless that is the start of a segment and the one before was never finished. What looked like
     * the head of a record there may be old bytes.
     */
    private long firstUnsureLsn(int timeline) {
        LogIdentity identity = plan.identity().onTimeline(timeline);
        long failedAtLsn = reader.end().failedAtLsn();
        boolean crossesIntoSegment =
                failedAtLsn > replayLsn && identity.layout().offsetInSegment(failedAtLsn) == 0;
        return crossesIntoSegment && !restored.isFinished(identity.fileNameAt(failedAtLsn - 1))
                ? failedAtLsn - 1
                : failedAtLsn;
    }

    /** Replays a stream as far as it is flushed, and says whether it ran out of log. */
    public boolean replayStreamed(long flushedLsn, Predicate<LogRecord> holdsBack) {
        reader.limitTo(flushedLsn);
        return replayAll(holdsBack);
    }

    /** What is wrong with the stream, if replay has run out on a page that came whole. */
    public Optional<String> flawBefore(long flushedLsn) {
        return Optional.of(reader.end())
                .filter(end -> LogLayout.pageCeiling(end.failedAtLsn() + 1) <= flushedLsn)
                .map(LogEnd::reason);
    }

    public void endStream() {
        reader.endStream();
    }

    private void replay(LogRecord record) {
        TransactionIds ids = replay.ids();
        long transactionId = TransactionIds.widen(record.xid(), ids.next());
        ids.continueFrom(Math.max(ids.next(), transactionId + 1));
        replay.redo().check(record);
        replay.redo().apply(record, transactionId);
        boolean isCheckpoint =
                RecordKind.CHECKPOINT_ONLINE.matches(record) || RecordKind.CHECKPOINT_SHUTDOWN.matches(record);
        if (isCheckpoint) {
            latestCheckpoint = record;
            ids.continueFrom(
                    Math.max(ids.next(), CheckpointPayload.decode(record.data()).nextXid()));
        }
        boolean isNewCheckpoint = isCheckpoint
                && record.start().value() > control.data().recorded().startLsn();
        if (hasLabel ? !reader.awaitsBackupEnd() : isNewCheckpoint) {
            takeRestartpoint();
        }
    }

    /** The control file has taken over. Until the label is gone, a crash replays from it, so its log must stay. */
    private void retireLabel() {
        if (hasLabel) {
            Path label = files.backupLabel();
            disk.rename(label, label.resolveSibling(label.getFileName() + ".old"));
            disk.syncDirectory(files.root());
            hasLabel = false;
        }
    }

    private void takeRestartpoint() {
        MinRecoveryPoint replayed = reader.endPoint();
        promotion.removeFilesOffThePath(restored.directory(), reader.history(), replayed.timeline());
        replay.restartpoints()
                .take(requireNonNull(latestCheckpoint), replayed, restored.directory(), this::retireLabel);
    }

    /** What a flush of the log is to a primary: before the state writes a change, say that replay must get this far. */
    public void requireReplayUpTo(long lsn) {
        if (!reader.awaitsBackupEnd() && lsn > control.data().minRecoveryPoint().lsn()) {
            replay.restartpoints().requireReplayUpTo(reader.endPoint());
        }
    }

    private boolean followNewerTimeline() {
        int current = reader.history().timeline();
        if (!plan.standby() || !followsLatest) {
            return false;
        }
        TimelineHistory newest =
                searchPath.history(searchPath.newestTimeline(current)).orElse(reader.history());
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
        reader.requireProperEnd(!plan.standby(), disk.exists(files.streamed()));
        replay.restartpoints().end(reader.endPoint());
        long endLsn = reader.endLsn();
        String reason = (reader.isAtTarget() ? plan.target() : RecoveryTarget.NONE).description();
        TimelineHistory history =
                reader.history().fork(searchPath.newestTimeline(reader.history().timeline()) + 1, endLsn, reason);
        reader.close();
        LOG.info(
                "recovery ends at {} ({}); the log goes on in timeline {}",
                Lsn.format(endLsn),
                reason,
                history.timeline());
        promotion.removeFilesOffThePath(
                restored.directory(), reader.history(), reader.endPoint().timeline());
        SegmentDirectory directory = promotion.begin(
                history,
                plan.identity(),
                restored.fileOf(plan.identity().layout().segmentEndingAt(endLsn)));
        return new Recovery.Outcome(
                directory,
                new LogEnd(reader.lastRecordLsn(), endLsn, endLsn, 0, reason),
                replay.ids().next(),
                true);
    }

    public boolean isStandby() {
        return plan.standby();
    }

    public boolean isAtTarget() {
        return reader.isAtTarget();
    }

    /** Safe for any thread. */
    public long replayLsn() {
        return replayLsn;
    }

    /** The path that replay means to take. Safe for any thread. */
    public TimelineHistory history() {
        return reader.history();
    }

    /** Safe for any thread. */
    public SegmentDirectory directory() {
        return restored.directory();
    }
}
