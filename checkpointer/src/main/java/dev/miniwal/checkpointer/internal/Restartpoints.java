package dev.miniwal.checkpointer.internal;

import dev.miniwal.checkpointer.internal.ControlData.Consistency;
import dev.miniwal.checkpointer.internal.ControlData.Recorded;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.internal.format.CheckpointPayload;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.util.function.Supplier;
import org.slf4j.Logger;

/**
 * A checkpoint for an engine that writes no log. It borrows a checkpoint record that replay has passed, and does the
 * other steps of {@link CheckpointProtocol}: save, update the control file, recycle.
 */
public final class Restartpoints {
    private static final Logger LOG = Loggers.of(Restartpoints.class);

    private final Host host;
    private final ControlFile control;
    private final CheckpointedState state;
    private final Housekeeping housekeeping;
    private final Supplier<CheckpointOptions> options;

    public Restartpoints(
            Host host,
            ControlFile control,
            CheckpointedState state,
            Housekeeping housekeeping,
            Supplier<CheckpointOptions> options) {
        this.host = host;
        this.control = control;
        this.state = state;
        this.housekeeping = housekeeping;
        this.options = options;
    }

    /** Call it between two records. The saved state will hold all that is replayed, up to {@code replayed}. */
    public void take(
            LogRecord checkpointRecord, Consistency replayed, SegmentDirectory directory, Runnable beforeRecycling) {
        CheckpointPayload payload = CheckpointPayload.decode(checkpointRecord.data());
        CheckpointRun run = new CheckpointRun(host, payload.redoLsn(), Pacer.IMMEDIATE);
        state.save(run);
        run.saved();

        ControlData previous = control.data();
        Consistency furthest = replayed.lsn() > previous.consistency().lsn() ? replayed : previous.consistency();
        Recorded borrowed = new Recorded(
                checkpointRecord.start().value(), checkpointRecord.end().value(), payload);
        ControlData latest = previous.withCheckpoint(borrowed, false).consistentAt(furthest);
        control.write(latest);
        host.listener().checkpointed(run.redo());

        beforeRecycling.run();
        Housekeeping.Cleared cleared = housekeeping.clear(directory, previous, latest);
        if (options.get().logCheckpoints()) {
            LOG.info("restartpoint {}", run.summary(latest.recorded().startLsn(), 0, cleared));
        }
    }
}
