package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlData.MinRecoveryPoint;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.recovery.spi.RecordSource;
import dev.miniwal.recovery.spi.Survey;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogIdentity;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a recovery from an archive has to cover.
 *
 * @param identity the log, on the timeline where replay starts
 * @param fromBackup whether replay must get to the BACKUP_END of the backup that began at {@code redoLsn}
 * @param minRecoveryPoint a point that replay must get to in any case
 * @param standby whether the archive is still growing
 */
record RecoveryPlan(
        LogIdentity identity,
        long redoLsn,
        boolean fromBackup,
        MinRecoveryPoint minRecoveryPoint,
        RecoveryTarget target,
        boolean standby) {
    /** Starts at a backup's label if there is one, and otherwise at the directory's own latest checkpoint. */
    static RecoveryPlan of(
            Disk disk, RestoreFiles files, RecoveryTarget target, ControlData control, Supplier<RecordSource> ownLog) {
        boolean standby = disk.exists(files.standbySignal());
        Optional<BackupLabel> label = BackupLabel.read(disk, files);
        if (label.isPresent()) {
            BackupLabel start = label.get();
            MinRecoveryPoint earliest = control.minRecoveryPoint().isSet()
                    ? control.minRecoveryPoint()
                    : new MinRecoveryPoint(start.checkpointLsn(), start.timeline());
            return new RecoveryPlan(
                    control.identity().onTimeline(start.timeline()), start.redoLsn(), true, earliest, target, standby);
        }
        MinRecoveryPoint minRecoveryPoint = control.minRecoveryPoint();
        if (!control.minRecoveryPoint().isSet()) {
            // If this directory crashed, its state may hold anything up to the end of its own log.
            Survey own = ownLog.get().survey(record -> {});

            minRecoveryPoint = new MinRecoveryPoint(
                    Math.max(control.recorded().endLsn(), own.provedLsn()),
                    control.checkpoint().timeline());
        }
        return new RecoveryPlan(control.identity(), control.redoLsn(), false, minRecoveryPoint, target, standby);
    }

    RecoveryPlan reaching(MinRecoveryPoint point) {
        return new RecoveryPlan(identity, redoLsn, fromBackup, point, target, standby);
    }

    /** Picks the history that {@code recovery_target_timeline} asks for, and checks that the start lies on it. */
    TimelineHistory chooseHistory(WalSearchPath searchPath, String wanted) {
        int timeline = switch (wanted) {
            case "latest" -> searchPath.newestTimeline(minRecoveryPoint.timeline());
            case "current" -> minRecoveryPoint.timeline();
            default -> Integer.parseInt(wanted);
        };
        TimelineHistory history = searchPath
                .history(timeline)
                .orElseThrow(() -> new WalException("timeline " + timeline + " is unknown: "
                        + TimelineHistory.fileName(timeline) + " is neither in the archive nor in pg_wal"));
        if (history.endOf(minRecoveryPoint.timeline()) < minRecoveryPoint.lsn()) {
            throw new WalException("timeline " + timeline + " does not descend from this directory, which has reached "
                    + Lsn.format(minRecoveryPoint.lsn()) + " on timeline " + minRecoveryPoint.timeline()
                    + "; set recovery_target_timeline to one that does");
        }
        return history;
    }
}
