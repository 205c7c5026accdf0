package dev.miniwal.recovery.spi;

import static java.util.Objects.requireNonNull;

import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.nio.file.Path;

/**
 * Brings a directory and its state to the end of the log. The state is as the last checkpoint saved it, so recovery
 * repeats every record from that checkpoint's redo point on. There is no undo: a transaction without a COMMIT simply
 * never counts.
 *
 * <p>Every step can be repeated, so a crash anywhere in here only means that the next start does it again.
 *
 * <p>In PostgreSQL: {@code StartupXLOG} and {@code PerformWalRecovery}, which replay as they read. This reads twice,
 * so that a log which is refused leaves the directory as it was.
 */
public final class Recovery {
    /**
     * Where the log goes on.
     *
     * @param replayed whether the stop was unclean, so that a checkpoint should follow
     */
    public record Outcome(SegmentDirectory directory, LogEnd resumeAt, long nextXid, boolean replayed) {}

    private static final EventLog LOG = EventLog.of(Recovery.class);

    private final Disk disk;
    private final Scheduler scheduler;
    private final Instruments instruments;
    private final Path wal;
    private final Path root;
    private final ControlFile control;
    private final ControlData found;
    private final WitnessFile witness;
    private final Redo redo;

    private long durableLsn;

    /** {@code wal} is the folder of segments, which lies in the data directory. */
    public Recovery(
            Disk disk,
            Scheduler scheduler,
            Instruments instruments,
            Path wal,
            ControlFile control,
            WitnessFile witness,
            Redo redo) {
        this.disk = disk;
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.wal = wal;
        this.root = requireNonNull(wal.getParent());
        this.control = control;
        this.found = control.data();
        this.witness = witness;
        this.redo = redo;
    }

    /** {@code owner} names the state that the log is opened for. */
    public Outcome run(RecordSource source, String owner) {
        Survey survey = source.survey(redo::check).requireUndamaged();

        // The log is sound. From here on the disk may change.
        LogEnd resumeAt = survey.resumeAt();
        SegmentDirectory directory = syncNames(resumeAt);
        markInUse(owner);
        if (!survey.shutDown()) {
            LOG.info("the engine was not shut down; redo starts at {}", Lsn.format(found.redoLsn()));
            TailRepair repair = new TailRepair(disk, instruments, directory);
            repair.rewriteBefore(resumeAt.failedAtLsn());
            repair.clearFrom(resumeAt.failedAtLsn(), survey.tail().segments());
            witness.prepare();
            durableLsn = survey.end().goodUpToLsn();
            replay(source, survey);
            LOG.info(
                    "redo done at {} after {} records: {}",
                    Lsn.format(durableLsn),
                    survey.records(),
                    survey.end().reason());
        }
        return new Outcome(directory, resumeAt, survey.nextXid(), !survey.shutDown());
    }

    /** For the state to call before it writes what replay has changed. The log needs no flush, but it needs a witness. */
    public void beforeStateWrites(long lsn) {
        witness.cover(found.identity(), Math.min(lsn, durableLsn), () -> durableLsn);
    }

    /** A killed process may have renamed a segment, or a file of the state, and not synced the directory. */
    private SegmentDirectory syncNames(LogEnd resumeAt) {
        long current = found.identity().layout().segmentOf(resumeAt.failedAtLsn());
        SegmentDirectory directory = new SegmentDirectory(disk, scheduler, instruments, wal, found.identity(), current);
        disk.syncDirectory(root);
        directory.sync();
        return directory;
    }

    /** Must be durable before anything is logged, or a crash would pass for a clean stop. */
    private void markInUse(String owner) {
        ControlData inUse = found.inUseBy(owner);
        if (instruments.upholds(Safeguard.SYNC_BEFORE_REPLAY) || !inUse.equals(found)) {
            control.write(inUse);
        }
    }

    private void replay(RecordSource source, Survey survey) {
        try (SegmentSource segments = source.open()) {
            LogReader reader = new LogReader(segments, found.identity(), instruments::upholds);
            reader.seek(found.redoLsn());
            while (reader.goodUpToLsn() < survey.end().goodUpToLsn()) {
                LogRecord record = reader.next();
                if (record == null) {
                    throw new WalException("the log changed between two readings: "
                            + reader.end().reason());
                }
                redo.apply(record, TransactionIds.widen(record.xid(), survey.nextXid()));
            }
        }
    }
}
