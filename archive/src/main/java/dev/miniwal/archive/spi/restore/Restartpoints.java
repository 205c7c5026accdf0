package dev.miniwal.archive.spi.restore;

import dev.miniwal.checkpointer.spi.CheckpointOptions;
import dev.miniwal.checkpointer.spi.CheckpointProtocol;
import dev.miniwal.checkpointer.spi.CheckpointRun;
import dev.miniwal.checkpointer.spi.CheckpointedState;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlData.MinRecoveryPoint;
import dev.miniwal.checkpointer.spi.ControlData.Recorded;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.checkpointer.spi.OldSegmentRemoval;
import dev.miniwal.checkpointer.spi.Pacer;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A checkpoint for an engine that writes no log. It borrows a checkpoint record that replay has passed, and does the
 * other steps of {@link CheckpointProtocol}: save, update the control file, recycle.
 */
public final class Restartpoints {
    private static final EventLog LOG = EventLog.of(Restartpoints.class);

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final Instruments instruments;
    private final ControlFile control;
    private final CheckpointedState state;
    private final OldSegmentRemoval removal;
    private final Supplier<CheckpointOptions> options;

    /** A reader that evicts a page updates the control file too. */
    private final Mutex controlLock;

    private boolean ended;

    public Restartpoints(
            Scheduler scheduler,
            Fuse fuse,
            Instruments instruments,
            ControlFile control,
            CheckpointedState state,
            OldSegmentRemoval removal,
            Supplier<CheckpointOptions> options) {
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.instruments = instruments;
        this.control = control;
        this.state = state;
        this.removal = removal;
        this.options = options;
        this.controlLock = new Mutex(scheduler);
    }

    /** Call it between two records. The saved state will hold all that is replayed, up to {@code replayed}. */
    public void take(
            LogRecord checkpointRecord,
            MinRecoveryPoint replayed,
            SegmentDirectory directory,
            Runnable beforeRecycling) {
        CheckpointPayload payload = CheckpointPayload.decode(checkpointRecord.data());
        CheckpointRun run = new CheckpointRun(scheduler, fuse, instruments, payload.redoLsn(), Pacer.IMMEDIATE);
        state.save(run);
        run.saved();

        ControlData previous = control.data();
        Recorded borrowed = new Recorded(
                checkpointRecord.start().value(), checkpointRecord.end().value(), payload);
        update(data -> data.withCheckpoint(borrowed, false)
                .withMinRecoveryPoint(reaching(data, replayed).minRecoveryPoint()));
        ControlData latest = control.data();
        instruments.listener().checkpointed(run.redo());

        beforeRecycling.run();
        OldSegmentRemoval.Cleared cleared = removal.clear(directory, previous, latest);
        if (options.get().logCheckpoints()) {
            LOG.info("restartpoint {}", run.summary(latest.recorded().startLsn(), 0, cleared));
        }
    }

    /** Says durably that any later replay must get this far. Safe for any thread. */
    void requireReplayUpTo(MinRecoveryPoint point) {
        update(data -> reaching(data, point));
    }

    /** The same for the last time: from here on the control file is the new primary's. */
    void end(MinRecoveryPoint point) {
        update(data -> {
            ended = true;
            return reaching(data, point);
        });
    }

    private static ControlData reaching(ControlData data, MinRecoveryPoint point) {
        return point.lsn() > data.minRecoveryPoint().lsn() ? data.withMinRecoveryPoint(point) : data;
    }

    private void update(UnaryOperator<ControlData> change) {
        controlLock.lock();
        try {
            ControlData data = control.data();
            ControlData changed = ended ? data : change.apply(data);
            if (!changed.equals(data)) {
                control.write(changed);
            }
        } finally {
            controlLock.unlock();
        }
    }
}
