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
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.util.function.Supplier;
import org.slf4j.Logger;

/**
 * A checkpoint for an engine that writes no log. It borrows a checkpoint record that replay has passed, and does the
 * other steps of {@link CheckpointProtocol}: save, update the control file, recycle.
 */
public final class Restartpoints {
    private static final Logger LOG = Loggers.of(Restartpoints.class);

    private final Scheduler scheduler;
    private final Fuse fuse;
    private final Instruments instruments;
    private final ControlFile control;
    private final CheckpointedState state;
    private final OldSegmentRemoval removal;
    private final Supplier<CheckpointOptions> options;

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
        MinRecoveryPoint furthest =
                replayed.lsn() > previous.minRecoveryPoint().lsn() ? replayed : previous.minRecoveryPoint();
        Recorded borrowed = new Recorded(
                checkpointRecord.start().value(), checkpointRecord.end().value(), payload);
        ControlData latest = previous.withCheckpoint(borrowed, false).withMinRecoveryPoint(furthest);
        control.write(latest);
        instruments.listener().checkpointed(run.redo());

        beforeRecycling.run();
        OldSegmentRemoval.Cleared cleared = removal.clear(directory, previous, latest);
        if (options.get().logCheckpoints()) {
            LOG.info("restartpoint {}", run.summary(latest.recorded().startLsn(), 0, cleared));
        }
    }
}
