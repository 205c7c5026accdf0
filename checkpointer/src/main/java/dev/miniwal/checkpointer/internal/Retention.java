package dev.miniwal.checkpointer.internal;

import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.SegmentStatus;
import dev.miniwal.wal.SegmentStatus.State;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import dev.miniwal.wal.internal.write.Log;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's arithmetic for which segments stay, and how many of the others are worth reusing. */
final class Retention {
    /** Room for the next stretch between checkpoints to be a little longer than the estimate. */
    private static final double MARGIN = 1.1;

    private static final double DECAY = 0.9;

    private final LogLayout layout;

    /** The bytes between two redo points. It rises at once and sinks slowly, so that it covers bursts. */
    private double estimate;

    Retention(LogLayout layout) {
        this.layout = layout;
    }

    long noteDistance(long bytes) {
        estimate = bytes > estimate ? bytes : DECAY * estimate + (1 - DECAY) * bytes;
        return (long) estimate;
    }

    /** The oldest segment that recovery or {@code wal_keep_size} still wants. */
    long firstKept(long redoLsn, long endLsn, CheckpointOptions options) {
        return Math.min(layout.segmentOf(redoLsn), layout.segmentOf(endLsn) - layout.segmentOf(options.keepBytes()));
    }

    /** The highest name to recycle into: where the next checkpoint should end, within the two size settings. */
    long recycleLimit(long redoLsn, CheckpointOptions options) {
        double expectedEndLsn = redoLsn + MARGIN * (1 + options.completionTarget()) * estimate;
        long expected = (long) Math.ceil(expectedEndLsn / layout.segmentSize());
        long least = layout.segmentOf(redoLsn) + layout.segmentOf(options.minWalBytes()) - 1;
        long most = layout.segmentOf(redoLsn) + layout.segmentOf(options.maxWalBytes()) - 1;
        return Math.min(Math.max(expected, least), most);
    }

    /** Says of every segment where it is in its life, and what keeps it. */
    List<SegmentStatus> explain(Log log, long redoLsn, CheckpointOptions options) {
        SegmentDirectory directory = log.supply().directory();
        long current = layout.segmentOf(log.writtenLsn());
        long firstKept = firstKept(redoLsn, log.reservedLsn(), options);
        List<SegmentStatus> statuses = new ArrayList<>();
        for (long segment : directory.segments()) {
            State state = segment < current
                    ? finishedState(segment, firstKept, layout.segmentOf(redoLsn))
                    : unfinishedState(segment == current, directory.isDurable(segment));
            directory
                    .origin(segment)
                    .ifPresent(origin -> statuses.add(new SegmentStatus(
                            log.identity().fileName(segment), state, origin, keptBy(state, redoLsn))));
        }
        return statuses;
    }

    private static State finishedState(long segment, long firstKept, long firstNeeded) {
        if (segment >= firstNeeded) {
            return State.NEEDED;
        }
        return segment >= firstKept ? State.KEPT : State.OLD;
    }

    private static State unfinishedState(boolean current, boolean durable) {
        if (!durable) {
            return State.AWAITING_SYNC;
        }
        return current ? State.CURRENT : State.READY;
    }

    private static String keptBy(State state, long redoLsn) {
        return switch (state) {
            case OLD -> "";
            case KEPT -> "wal_keep_size";
            case NEEDED -> "checkpoint with redo point " + Lsn.format(redoLsn);
            case CURRENT -> "writer";
            case READY, AWAITING_SYNC -> "future use";
        };
    }
}
