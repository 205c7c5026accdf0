package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.ship.ArchiveSource;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.spi.ControlData.MinRecoveryPoint;
import dev.miniwal.recovery.spi.TailScan;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.BackupEndPayload;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads along a {@link RecoveryPlan} until its target. Where the log just ends instead, it makes sure that nothing says there
 * should be more, since stopping early would open a database that is silently short of data.
 */
final class RestoreReader implements AutoCloseable {
    private final WalSearchPath searchPath;
    private final RecoveryPlan plan;
    private final RestoreSource.Keeper keeper;
    private final LogLayout layout;

    private volatile TimelineHistory history;
    private RestoreSource source;
    private LogReader reader;

    private long lastRecordLsn;
    private volatile long endLsn;
    private boolean awaitsBackupEnd;
    private boolean atTarget;
    private boolean streaming;
    private boolean gapIsFatal = true;

    /** Read, and not yet let through. */
    private @Nullable LogRecord held;

    RestoreReader(WalSearchPath searchPath, RecoveryPlan plan, TimelineHistory history, RestoreSource.Keeper keeper) {
        this.searchPath = searchPath;
        this.plan = plan;
        this.keeper = keeper;
        this.layout = plan.identity().layout();
        this.endLsn = plan.redoLsn();
        this.awaitsBackupEnd = plan.fromBackup();
        this.history = history;
        use(newSource(searchPath, keeper));
    }

    /** Goes on from the same position along a longer history. */
    void switchTo(TimelineHistory longer) {
        source.close();
        history = longer;
        use(newSource(searchPath, keeper));
    }

    /** From now on it reads only {@code pg_wal}, and only as far as {@link #limitTo} says. */
    void beginStream(RestoreSource.Keeper whileStreaming) {
        source.close();
        streaming = true;
        use(newSource(searchPath.localOnly(), whileStreaming));
    }

    void limitTo(long lsn) {
        source.limitTo(lsn);
    }

    void endStream() {
        streaming = false;
        switchTo(history);
    }

    /** A gap in the archive is no end if a primary may have what is missing. */
    void failAtAGap(boolean fatal) {
        gapIsFatal = fatal;
    }

    /** Where reading failed, once {@link #next} has come to the end. */
    LogEnd end() {
        return reader.end();
    }

    boolean isHolding() {
        return held != null;
    }

    private RestoreSource newSource(WalSearchPath path, RestoreSource.Keeper told) {
        return new RestoreSource(path, plan.identity(), history, told, plan.standby());
    }

    private void use(RestoreSource chosen) {
        source = chosen;
        held = null;
        reader = new LogReader(source, plan.identity().onTimeline(history.timeline()));
        reader.seekAfter(lastRecordLsn, endLsn);
    }

    /** The next record to replay. Null at the target, where the log ends for now, and at a record that is held back. */
    @Nullable
    LogRecord next(Predicate<LogRecord> holdsBack) {
        atTarget |= plan.target().isImmediate() && isConsistent();
        LogRecord record = atTarget || held != null ? held : read();
        held = record != null && isConsistent() && holdsBack.test(record) ? record : null;
        if (record == null || held != null) {
            return null;
        }
        if (plan.target().stopsBefore().test(record)) {
            stopAtTarget();
            return null;
        }
        lastRecordLsn = record.start().value();
        endLsn = reader.goodUpToLsn();
        if (RecordKind.BACKUP_END.matches(record)
                && BackupEndPayload.decode(record.data()).startLsn() == plan.redoLsn()) {
            awaitsBackupEnd = false;
        }
        if (plan.target().stopsAfter().test(record)) {
            stopAtTarget();
        }
        return record;
    }

    private void stopAtTarget() {
        if (!isConsistent()) {
            throw new WalException(
                    "the recovery target (" + plan.target().description() + ") is at " + Lsn.format(endLsn)
                            + ", and the data in this directory is newer than that; recover from an older backup");
        }
        atTarget = true;
    }

    private @Nullable LogRecord read() {
        while (true) {
            LogRecord record = reader.next();
            if (record != null || streaming) {
                return record;
            }
            LogEnd end = reader.end();
            long segment = layout.segmentOf(end.failedAtLsn());
            if (source.cameFromArchive(segment)) {
                throw damage(end, "the archive's " + source.nameOf(segment) + " is damaged");
            }
            Optional<String> later = source.archivedAfter(segment);
            if (later.isEmpty()) {
                return null;
            }
            // The archiver works in order, so a segment that is still missing now will never come.
            if (!source.isInArchive(segment)) {
                if (!gapIsFatal) {
                    return null;
                }
                throw damage(
                        end, "the archive has a gap: it lacks " + source.nameOf(segment) + ", and has " + later.get());
            }
        }
    }

    /** Throws unless recovery may end here, where {@link #next} has returned null. */
    void requireProperEnd(boolean targetIsBinding, boolean streamed) {
        if (atTarget) {
            return;
        }
        LogEnd end = reader.end();
        String wanted = source.nameOf(layout.segmentOf(end.failedAtLsn()));
        String ending = "the log ends at " + Lsn.format(endLsn) + ", as the archive has no " + wanted
                + searchPath
                        .archive()
                        .flatMap(archive -> archive.complaintAbout(wanted))
                        .map(why -> " (" + why + ")")
                        .orElse("");
        if (awaitsBackupEnd) {
            throw new WalException(ending
                    + "; that is short of the end of the backup: it never finished, or its last segments are not in the archive"
                    + " (if this directory is the original and no copy, delete backup_label)");
        }
        long provedLsn = Math.max(
                Math.max(plan.minRecoveryPoint().lsn(), history.beginLsn()),
                streamed ? streamWitness() : localWitness());
        if (provedLsn > endLsn) {
            throw damage(end, ending + ", though it is known to reach " + Lsn.format(provedLsn));
        }
        if (targetIsBinding && !plan.target().equals(RecoveryTarget.NONE)) {
            throw new WalException(
                    ending + ", and the recovery target (" + plan.target().description() + ") was never reached");
        }
    }

    /** The newest segments may have been saved from a dead engine's {@code pg_wal}, and can be damaged like any. */
    private long localWitness() {
        try (SegmentSource local = new DirectorySource(searchPath.disk(), searchPath.wal())) {
            return TailScan.past(endLsn, local, plan.identity().onTimeline(history.timelineAt(endLsn)))
                    .witnessLsn();
        }
    }

    /** A streamed COMMIT speaks of the primary's disk, not of ours. But a segment is begun only when the last is synced. */
    private long streamWitness() {
        long begunLsn = searchPath
                .lastBegun(plan.identity())
                .filter(name -> name.equals(source.nameOf(layout.segmentOf(name))))
                .map(name -> layout.segmentStart(layout.segmentOf(name)))
                .orElse(0L);
        return reader.end().failedAtLsn() < begunLsn ? begunLsn : 0;
    }

    private DamagedLogException damage(LogEnd end, String problem) {
        Lsn lsn = new Lsn(layout.recordStart(end.goodUpToLsn()));
        return new DamagedLogException(
                problem + " (at " + lsn + ", " + end.reason() + ")",
                source.nameOf(layout.segmentOf(end.failedAtLsn())),
                lsn);
    }

    boolean isConsistent() {
        return !awaitsBackupEnd && endLsn >= plan.minRecoveryPoint().lsn();
    }

    boolean awaitsBackupEnd() {
        return awaitsBackupEnd;
    }

    boolean isAtTarget() {
        return atTarget;
    }

    TimelineHistory history() {
        return history;
    }

    /** Where the reader is, with the timeline that it is on there. */
    MinRecoveryPoint endPoint() {
        return new MinRecoveryPoint(endLsn, history.timelineAt(endLsn - 1));
    }

    long lastRecordLsn() {
        return lastRecordLsn;
    }

    /** The end of the last record that was returned. Safe for any thread. */
    long endLsn() {
        return endLsn;
    }

    @Override
    public void close() {
        source.close();
        searchPath.archive().ifPresent(ArchiveSource::tidy);
    }
}
