package dev.miniwal.checkpointer.spi;

import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;

/**
 * What the control file says: which log this is, and where its recovery starts.
 *
 * <p>In PostgreSQL: {@code ControlFileData}.
 *
 * @param cut a stretch of log that the next recovery is to pass over, or {@link Cut#NONE}
 * @param minRecoveryPoint set for as long as the directory replays log that comes from elsewhere
 */
public record ControlData(
        long systemId,
        int segmentSize,
        boolean shutDown,
        Recorded recorded,
        Owner owner,
        Cut cut,
        MinRecoveryPoint minRecoveryPoint) {

    /** The latest checkpoint record. The log is known to have been flushed up to its end. */
    public record Recorded(long startLsn, long endLsn, CheckpointPayload payload) {}

    /**
     * The state that the log was last opened for, which alone can replay it.
     *
     * @param saved whether a checkpoint has saved that state, so that its files must be there
     */
    public record Owner(String name, boolean saved) {
        public static final Owner NONE = new Owner("", false);

        public boolean hasSaved(String state) {
            return saved && name.equals(state);
        }
    }

    /** Replay stops at {@code atLsn}, and the log goes on at {@code resumeLsn}, above any LSN that was given up. */
    public record Cut(long atLsn, long resumeLsn) {
        public static final Cut NONE = new Cut(0, 0);

        public boolean isPending() {
            return resumeLsn != 0;
        }
    }

    /** The minimum recovery point: the saved state may hold changes up to here, so replay cannot stop short. */
    public record MinRecoveryPoint(long lsn, int timeline) {
        public static final MinRecoveryPoint NONE = new MinRecoveryPoint(0, 0);

        public boolean isSet() {
            return !equals(NONE);
        }
    }

    /** The control data of a log that holds only its first checkpoint. */
    public static ControlData first(LogIdentity identity, long endLsn, CheckpointPayload checkpoint) {
        return new ControlData(
                identity.systemId(),
                identity.layout().segmentSize(),
                true,
                new Recorded(checkpoint.redoLsn(), endLsn, checkpoint),
                Owner.NONE,
                Cut.NONE,
                MinRecoveryPoint.NONE);
    }

    public CheckpointPayload checkpoint() {
        return recorded.payload();
    }

    public LogIdentity identity() {
        return new LogIdentity(systemId, checkpoint().timeline(), new LogLayout(segmentSize));
    }

    public long redoLsn() {
        return checkpoint().redoLsn();
    }

    /** The same, but saying that an engine runs, or ran and did not shut down. */
    public ControlData inUseBy(String state) {
        Owner user = new Owner(state, owner.hasSaved(state));
        return new ControlData(systemId, segmentSize, false, recorded, user, cut, minRecoveryPoint);
    }

    public ControlData withCut(Cut newCut, long nextXid) {
        Recorded skipping = new Recorded(
                recorded.startLsn(), recorded.endLsn(), checkpoint().withNextXid(nextXid));
        return new ControlData(systemId, segmentSize, false, skipping, owner, newCut, minRecoveryPoint);
    }

    public ControlData withMinRecoveryPoint(MinRecoveryPoint point) {
        return new ControlData(systemId, segmentSize, false, recorded, owner, cut, point);
    }

    public ControlData withCheckpoint(Recorded taken, boolean last) {
        Owner saved = new Owner(owner.name(), true);
        return new ControlData(systemId, segmentSize, last, taken, saved, Cut.NONE, MinRecoveryPoint.NONE);
    }
}
