package dev.miniwal.engine.internal.restore;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.ControlData.Consistency;
import dev.miniwal.engine.internal.recovery.Survey;
import dev.miniwal.engine.internal.recovery.Witnesses;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.LogIdentity;
import java.util.Optional;

/**
 * What a recovery from an archive has to cover.
 *
 * @param log the log, on the timeline where replay starts
 * @param fromBackup whether replay must get to the BACKUP_END of the backup that began at {@code redoLsn}
 * @param consistency a point that replay must get to in any case
 * @param standby whether the archive is still growing
 */
record Route(
        LogIdentity log,
        long redoLsn,
        boolean fromBackup,
        Consistency consistency,
        RecoveryTarget target,
        boolean standby) {
    /** Starts at a backup's label if there is one, and otherwise at the directory's own latest checkpoint. */
    static Route plan(Host host, DataFiles files, Settings settings, ControlData control) {
        Disk disk = host.disk();
        RecoveryTarget target = RecoveryTarget.of(settings);
        boolean standby = disk.exists(files.standbySignal());
        Optional<BackupLabel> label = BackupLabel.read(disk, files);
        if (label.isPresent()) {
            BackupLabel start = label.get();
            Consistency earliest = control.isInArchiveRecovery()
                    ? control.consistency()
                    : new Consistency(start.checkpointLsn(), start.timeline());
            return new Route(
                    control.log().onTimeline(start.timeline()), start.redoLsn(), true, earliest, target, standby);
        }
        Consistency consistency = control.consistency();
        if (!control.isInArchiveRecovery()) {
            // If this directory crashed, its state may hold anything up to the end of its own log.
            Survey own = Witnesses.survey(host, files, control, record -> {});

            consistency = new Consistency(
                    Math.max(control.recorded().endLsn(), own.provedLsn()),
                    control.checkpoint().timeline());
        }
        return new Route(control.log(), control.redoLsn(), false, consistency, target, standby);
    }

    Route reaching(Consistency point) {
        return new Route(log, redoLsn, fromBackup, point, target, standby);
    }

    /** Picks the history that {@code recovery_target_timeline} asks for, and checks that the start lies on it. */
    TimelineHistory chooseHistory(Shelves shelves, String wanted) {
        int timeline = switch (wanted) {
            case "latest" -> shelves.newestTimeline(consistency.timeline());
            case "current" -> consistency.timeline();
            default -> Integer.parseInt(wanted);
        };
        TimelineHistory history = shelves.history(timeline)
                .orElseThrow(() -> new WalException("timeline " + timeline + " is unknown: "
                        + TimelineHistory.fileName(timeline) + " is neither in the archive nor in pg_wal"));
        if (history.endOf(consistency.timeline()) < consistency.lsn()) {
            throw new WalException("timeline " + timeline + " does not descend from this directory, which has reached "
                    + Lsn.format(consistency.lsn()) + " on timeline " + consistency.timeline()
                    + "; set recovery_target_timeline to one that does");
        }
        return history;
    }
}
