package dev.miniwal.engine.internal.restore;

import dev.miniwal.checkpointer.internal.ControlData.Consistency;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.LogIdentity;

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
