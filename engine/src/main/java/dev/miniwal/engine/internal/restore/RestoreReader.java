package dev.miniwal.engine.internal.restore;

import dev.miniwal.checkpointer.internal.ControlData.Consistency;
import dev.miniwal.checkpointer.internal.archive.ArchiveSource;
import dev.miniwal.engine.internal.recovery.Remains;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.BackupEndPayload;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.format.RecordKind;
import dev.miniwal.wal.internal.read.DirectorySource;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.LogReader;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads along a {@link Route} until its target. Where the log just ends instead, it makes sure that nothing says there
 * should be more, since stopping early would open a database that is silently short of data.
 */
final class RestoreReader implements AutoCloseable {
    private final Shelves shelves;
    private final Route route;
    private final RestoreSource.Keeper keeper;
    private final LogLayout layout;

    private TimelineHistory history;
    private RestoreSource source;
    private LogReader reader;

    private long lastRecordLsn;
    private volatile long endLsn;
    private boolean awaitsBackupEnd;
    private boolean atTarget;

    RestoreReader(Shelves shelves, Route route, TimelineHistory history, RestoreSource.Keeper keeper) {
        this.shelves = shelves;
        this.route = route;
        this.keeper = keeper;
        this.layout = route.log().layout();
        this.endLsn = route.redoLsn();
        this.awaitsBackupEnd = route.fromBackup();
        follow(history);
    }

    /** Goes on from the same position along a longer history. */
    void switchTo(TimelineHistory longer) {
        source.close();
        follow(longer);
    }

    private void follow(TimelineHistory chosen) {
        history = chosen;
        source = new RestoreSource(shelves, route.log(), chosen, keeper, route.standby());
        reader = new LogReader(source, route.log().onTimeline(chosen.timeline()));
        reader.seek(endLsn);
    }

    /** The next record to replay, or null at the target and where the log ends for now. */
    @Nullable
    LogRecord next() {
        atTarget |= route.target().isImmediate() && isConsistent();
        LogRecord record = atTarget ? null : read();
        if (record == null) {
            return null;
        }
        if (route.target().stopsBefore().test(record)) {
            stopAtTarget();
            return null;
        }
        lastRecordLsn = record.start().value();
        endLsn = reader.goodUpToLsn();
        if (RecordKind.BACKUP_END.matches(record)
                && BackupEndPayload.decode(record.data()).startLsn() == route.redoLsn()) {
            awaitsBackupEnd = false;
        }
        if (route.target().stopsAfter().test(record)) {
            stopAtTarget();
        }
        return record;
    }

    private void stopAtTarget() {
        if (!isConsistent()) {
            throw new WalException(
                    "the recovery target (" + route.target().description() + ") is at " + Lsn.format(endLsn)
                            + ", and the data in this directory is newer than that; recover from an older backup");
        }
        atTarget = true;
    }

    private @Nullable LogRecord read() {
        while (true) {
            LogRecord record = reader.next();
            if (record != null) {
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
                throw damage(
                        end, "the archive has a gap: it lacks " + source.nameOf(segment) + ", and has " + later.get());
            }
        }
    }

    /** Throws unless recovery may end here, where {@link #next()} has returned null. */
    void requireProperEnd(boolean targetIsBinding) {
        if (atTarget) {
            return;
        }
        LogEnd end = reader.end();
        String wanted = source.nameOf(layout.segmentOf(end.failedAtLsn()));
        String ending = "the log ends at " + Lsn.format(endLsn) + ", as the archive has no " + wanted
                + shelves.archive()
                        .flatMap(archive -> archive.complaintAbout(wanted))
                        .map(why -> " (" + why + ")")
                        .orElse("");
        if (awaitsBackupEnd) {
            throw new WalException(ending
                    + "; that is short of the end of the backup: it never finished, or its last segments are not in the archive"
                    + " (if this directory is the original and no copy, delete backup_label)");
        }
        long provedLsn = Math.max(Math.max(route.consistency().lsn(), history.beginLsn()), localWitness());
        if (provedLsn > endLsn) {
            throw damage(end, ending + ", though it is known to reach " + Lsn.format(provedLsn));
        }
        if (targetIsBinding && !route.target().equals(RecoveryTarget.NONE)) {
            throw new WalException(
                    ending + ", and the recovery target (" + route.target().description() + ") was never reached");
        }
    }

    /** The newest segments may have been saved from a dead engine's {@code pg_wal}, and can be damaged like any. */
    private long localWitness() {
        try (SegmentSource local = new DirectorySource(shelves.disk(), shelves.wal())) {
            return Remains.past(endLsn, local, route.log().onTimeline(history.timelineAt(endLsn)))
                    .witnessLsn();
        }
    }

    private DamagedLogException damage(LogEnd end, String problem) {
        Lsn lsn = new Lsn(layout.recordStart(end.goodUpToLsn()));
        return new DamagedLogException(
                problem + " (at " + lsn + ", " + end.reason() + ")",
                source.nameOf(layout.segmentOf(end.failedAtLsn())),
                lsn);
    }

    boolean isConsistent() {
        return !awaitsBackupEnd && endLsn >= route.consistency().lsn();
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
    Consistency endPoint() {
        return new Consistency(endLsn, history.timelineAt(endLsn - 1));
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
        shelves.archive().ifPresent(ArchiveSource::tidy);
    }
}
