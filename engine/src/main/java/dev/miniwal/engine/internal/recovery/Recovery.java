package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.ControlFile;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.engine.state.StateContext;
import dev.miniwal.host.spi.Host;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.read.DirectorySource;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.LogReader;
import dev.miniwal.wal.internal.read.SegmentSource;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.slf4j.Logger;

/**
 * Brings a directory and its state to the end of the log. Every step can be repeated, so a crash anywhere in here only
 * means that the next start does it again.
 */
public final class Recovery {
    /**
     * Where the log goes on.
     *
     * @param replayed whether the stop was unclean, so that a checkpoint should follow
     */
    public record Outcome(SegmentDirectory directory, LogEnd resumeAt, long nextXid, boolean replayed) {}

    private static final Logger LOG = Loggers.of(Recovery.class);

    private final Host host;
    private final DataFiles files;
    private final ControlFile control;
    private final DurableState state;
    private final Redo redo;
    private final ControlData found;

    public Recovery(Host host, DataFiles files, ControlFile control, DurableState state) {
        this.host = host;
        this.files = files;
        this.control = control;
        this.state = state;
        this.redo = new Redo(host, state);
        this.found = control.data();
    }

    /** {@code beforeStateWrites} is given what must happen before the state writes a change that replay has made. */
    public Outcome run(StateContext context, Consumer<LongConsumer> beforeStateWrites) {
        redo.requireRightState(files, found);
        state.open(context);
        Survey survey = Witnesses.survey(host, files, found, redo::check).requireUndamaged();

        // The log is sound. From here on the disk may change.
        LogEnd resumeAt = found.cut().isPending() ? pastTheCut(survey.end()) : survey.end();
        SegmentDirectory directory = syncNames(resumeAt);
        markInUse();
        if (!survey.shutDown()) {
            LOG.info("the engine was not shut down; redo starts at {}", Lsn.format(found.redoLsn()));
            TailRepair repair = new TailRepair(host, directory);
            repair.rewriteBefore(resumeAt.failedAtLsn());
            repair.clearFrom(resumeAt.failedAtLsn(), survey.remains().segments());
            WitnessFile witness = WitnessFile.open(host.disk(), host.scheduler(), files.root(), found.log());
            beforeStateWrites.accept(lsn -> {
                if (host.upholds(Safeguard.STATE_WITNESS)) {
                    witness.cover(Math.min(lsn, survey.end().goodUpToLsn()), survey.end()::goodUpToLsn);
                }
            });
            replay(survey);
            LOG.info(
                    "redo done at {} after {} records: {}",
                    Lsn.format(survey.end().goodUpToLsn()),
                    survey.records(),
                    survey.end().reason());
        }
        return new Outcome(directory, resumeAt, survey.nextXid(), !survey.shutDown());
    }

    private LogEnd pastTheCut(LogEnd cut) {
        long resumeLsn = found.cut().resumeLsn();
        return new LogEnd(cut.lastRecordLsn(), resumeLsn, resumeLsn, 0, cut.reason());
    }

    /** A killed process may have renamed a segment, or a file of the state, and not synced the directory. */
    private SegmentDirectory syncNames(LogEnd resumeAt) {
        long current = found.log().layout().segmentOf(resumeAt.failedAtLsn());
        SegmentDirectory directory = new SegmentDirectory(host, files.wal(), found.log(), current);

        host.disk().syncDirectory(files.root());
        directory.sync();
        return directory;
    }

    /** Must be durable before anything is logged, or a crash would pass for a clean stop. */
    private void markInUse() {
        ControlData inUse = found.inUseBy(state.name());
        if (host.upholds(Safeguard.SYNC_BEFORE_REPLAY) || !inUse.equals(found)) {
            control.write(inUse);
        }
    }

    private void replay(Survey survey) {
        long endLsn = survey.end().goodUpToLsn();

        try (SegmentSource source = new DirectorySource(host.disk(), files.wal())) {
            LogReader reader = new LogReader(source, found.log(), host::upholds);
            reader.seek(found.redoLsn());
            while (reader.goodUpToLsn() < endLsn) {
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
