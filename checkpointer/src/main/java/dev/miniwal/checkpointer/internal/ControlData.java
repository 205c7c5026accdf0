package dev.miniwal.checkpointer.internal;

import dev.miniwal.wal.internal.format.CheckpointPayload;
import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.format.LogLayout;

/**
 * What the control file says: which log this is, and where its recovery starts.
 *
 * @param checkpointLsn the start of the latest checkpoint record
 * @param checkpointEndLsn its end, up to which the log is therefore known to have been flushed
 * @param stateName the state that the log was last opened for, which alone can replay it; empty for none
 * @param stateSaved whether a checkpoint has saved that state, so that its files must be there
 * @param cut what a salvage left for the next recovery to do, or {@link Cut#NONE}
 * @param consistency set for as long as the directory recovers from an archive
 */
public record ControlData(
        long systemId,
        int segmentSize,
        boolean shutDown,
        long checkpointLsn,
        long checkpointEndLsn,
        CheckpointPayload checkpoint,
        String stateName,
        boolean stateSaved,
        Cut cut,
        Consistency consistency) {

    /** Replay stops at {@code atLsn}, and the log goes on at {@code resumeLsn}, above any LSN that was given up. */
    public record Cut(long atLsn, long resumeLsn) {
        public static final Cut NONE = new Cut(0, 0);

        public boolean isPending() {
            return resumeLsn != 0;
        }
    }

    /** PostgreSQL's minimum recovery point: the saved state may hold changes up to here, so replay cannot stop short. */
    public record Consistency(long lsn, int timeline) {
        public static final Consistency NONE = new Consistency(0, 0);
    }

    /** The control data of a log that holds only its first checkpoint. */
    public static ControlData first(LogIdentity log, long endLsn, CheckpointPayload checkpoint) {
        return new ControlData(
                log.systemId(),
                log.layout().segmentSize(),
                true,
                checkpoint.redoLsn(),
                endLsn,
                checkpoint,
                "",
                false,
                Cut.NONE,
                Consistency.NONE);
    }

    public LogIdentity log() {
        return new LogIdentity(systemId, checkpoint.timeline(), new LogLayout(segmentSize));
    }

    public long redoLsn() {
        return checkpoint.redoLsn();
    }

    public boolean isInArchiveRecovery() {
        return !consistency.equals(Consistency.NONE);
    }

    /** The same, but saying that an engine runs, or ran and did not shut down. */
    public ControlData inUseBy(String state) {
        boolean saved = stateSaved && state.equals(stateName);
        return new ControlData(
                systemId,
                segmentSize,
                false,
                checkpointLsn,
                checkpointEndLsn,
                checkpoint,
                state,
                saved,
                cut,
                consistency);
    }

    public ControlData withCut(Cut newCut, long nextXid) {
        return new ControlData(
                systemId,
                segmentSize,
                false,
                checkpointLsn,
                checkpointEndLsn,
                checkpoint.withNextXid(nextXid),
                stateName,
                stateSaved,
                newCut,
                consistency);
    }

    public ControlData consistentAt(Consistency point) {
        return new ControlData(
                systemId,
                segmentSize,
                false,
                checkpointLsn,
                checkpointEndLsn,
                checkpoint,
                stateName,
                stateSaved,
                cut,
                point);
    }

    ControlData withCheckpoint(long startLsn, long endLsn, CheckpointPayload latest, boolean last) {
        return new ControlData(
                systemId, segmentSize, last, startLsn, endLsn, latest, stateName, true, Cut.NONE, Consistency.NONE);
    }
}
