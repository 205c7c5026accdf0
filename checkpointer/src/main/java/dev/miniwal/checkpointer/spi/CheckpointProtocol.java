package dev.miniwal.checkpointer.spi;

import dev.miniwal.checkpointer.spi.ControlData.Recorded;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Preallocation;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.CommitInterlock;
import dev.miniwal.wal.spi.format.CheckpointPayload;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.segment.FillPace;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.wal.spi.write.RecordAssembler;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * Takes a checkpoint. Without checkpoints, recovery would have to replay the log from its very start, and no segment
 * could ever go. A checkpoint picks a position, the <b>redo point</b>, and saves the state as far as that. From then
 * on recovery starts there. Other threads go on working meanwhile, which is why the order matters:
 *
 * <ol>
 *   <li>Fix the redo point. What is logged from here on will be replayed, so the save need not catch it.
 *   <li>Wait for the commits that straddle it.
 *   <li>Save the state.
 *   <li>Log the checkpoint record, and flush it.
 *   <li>Update the control file. Only now does the checkpoint count; a crash before this recovers from the last one.
 *   <li>Recycle the segments that recovery will never read again.
 * </ol>
 *
 * <p>In PostgreSQL: {@code CreateCheckPoint}. It saves several kinds of file in {@code CheckPointGuts}, where this has
 * one state.
 */
public final class CheckpointProtocol {
    private static final EventLog LOG = EventLog.of(CheckpointProtocol.class);

    private final Scheduler scheduler;
    private final InstantSource clock;
    private final Fuse fuse;
    private final Instruments instruments;
    private final Log log;
    private final LogLayout layout;
    private final ControlFile control;
    private final CommitInterlock interlock;
    private final CheckpointedState state;
    private final Supplier<CheckpointOptions> options;
    private final RecordAssembler records;
    private final OldSegmentRemoval removal;

    public CheckpointProtocol(
            Scheduler scheduler,
            InstantSource clock,
            Fuse fuse,
            Instruments instruments,
            Log log,
            ControlFile control,
            CommitInterlock interlock,
            CheckpointedState state,
            OldSegmentRemoval removal,
            Supplier<CheckpointOptions> options) {
        this.scheduler = scheduler;
        this.clock = clock;
        this.fuse = fuse;
        this.instruments = instruments;
        this.log = log;
        this.layout = log.identity().layout();
        this.control = control;
        this.interlock = interlock;
        this.state = state;
        this.options = options;
        this.records = log.newAssembler();
        this.removal = removal;
    }

    long latestCheckpointEndLsn() {
        return control.data().recorded().endLsn();
    }

    /**
     * A failure of the disk stops the engine. Any other leaves the last checkpoint in force, and is thrown. At a
     * shutdown and at the end of recovery, nobody else may be inserting.
     */
    public void take(CheckpointCause cause, Pacer pacer) {
        try {
            takeStepByStep(cause, pacer);
        } catch (DiskException e) {
            throw fuse.panic(e);
        }
    }

    private void takeStepByStep(CheckpointCause cause, Pacer pacer) {
        report("checkpoint starting: " + cause.words());

        ControlData previous = control.data();

        long redoLsn = fixRedoPoint(cause);
        CheckpointRun run = new CheckpointRun(scheduler, fuse, instruments, redoLsn, pacer);
        if (instruments.upholds(Safeguard.COMMIT_INTERLOCK)) {
            interlock.awaitThoseInside();
        }
        instruments.reach(InjectionPoint.CHECKPOINT_BEFORE_SAVE);
        state.save(run);
        run.saved();

        ControlData latest = logCheckpoint(cause, redoLsn, previous);
        instruments.reach(InjectionPoint.CHECKPOINT_BEFORE_CONTROL);
        control.write(latest);
        instruments.listener().checkpointed(run.redo());

        instruments.reach(InjectionPoint.CHECKPOINT_BEFORE_OLD_WAL_REMOVAL);
        OldSegmentRemoval.Cleared cleared = removal.clear(log.supply().directory(), previous, latest);
        int added = cause == CheckpointCause.SHUTDOWN ? 0 : preallocate();
        report("checkpoint " + run.summary(latest.recorded().startLsn(), added, cleared));
    }

    private long fixRedoPoint(CheckpointCause cause) {
        if (cause.isOnline()) {
            byte[] mark = CheckpointPayload.encodeRedoMark(options.get().walLevel());
            records.begin(RecordKind.CHECKPOINT_REDO, 0).data(mark).insert();
            return records.startLsn();
        }

        return log.moveRedoToEnd();
    }

    private ControlData logCheckpoint(CheckpointCause cause, long redoLsn, ControlData previous) {

        CheckpointOptions current = options.get();
        CheckpointPayload payload = new CheckpointPayload(
                redoLsn,
                log.identity().timeline(),
                previous.checkpoint().timeline(),
                current.fullPageWrites(),
                current.walLevel(),
                state.nextTransactionId(),
                clock.instant().getEpochSecond());
        RecordKind kind = cause.isOnline() ? RecordKind.CHECKPOINT_ONLINE : RecordKind.CHECKPOINT_SHUTDOWN;
        long endLsn = records.begin(kind, 0).data(payload.encode()).insert();
        // Without this, a crash could leave a control file that points past the end of the log.
        log.flush(endLsn);
        return previous.withCheckpoint(
                new Recorded(records.startLsn(), endLsn, payload), cause == CheckpointCause.SHUTDOWN);
    }

    /** All that PostgreSQL does ahead of need: the next segment, if this one is three quarters full. */
    public int preallocate() {
        long lastByteLsn = log.reservedLsn() - 1;
        boolean nearlyFull = layout.offsetInSegment(lastByteLsn) >= layout.segmentSize() / 4 * 3;
        long next = layout.segmentOf(lastByteLsn) + 1;
        boolean wanted = options.get().preallocation() == Preallocation.CHECKPOINT
                && nearlyFull
                && log.supply().directory().firstMissing() <= next;
        return wanted && log.supply().tryCreateOne(next, FillPace.FULL_SPEED) ? 1 : 0;
    }

    private void report(String line) {
        if (options.get().logCheckpoints()) {
            LOG.info("{}", line);
        }
    }
}
