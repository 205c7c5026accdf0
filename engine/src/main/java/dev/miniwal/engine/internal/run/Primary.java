package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.internal.CheckpointCause;
import dev.miniwal.checkpointer.internal.CheckpointProtocol;
import dev.miniwal.checkpointer.internal.Checkpointer;
import dev.miniwal.checkpointer.internal.CommitInterlock;
import dev.miniwal.checkpointer.internal.Pacer;
import dev.miniwal.engine.internal.commit.CommitPath;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.internal.recovery.Recovery;
import dev.miniwal.engine.internal.recovery.WitnessFile;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import dev.miniwal.wal.internal.segment.SegmentSupply;
import dev.miniwal.wal.internal.write.Log;
import dev.miniwal.walwriter.internal.Preallocator;
import dev.miniwal.walwriter.internal.WalWriter;
import java.util.List;

/** An engine that writes log: the log itself, and the three agents around it. */
public final class Primary implements Role {
    private final Parts parts;
    private final Log log;
    private final CommitPath commitPath;
    private final CheckpointProtocol protocol;
    private final Checkpointer checkpointer;
    private final BaseBackup backup;
    private final List<BackgroundAgent> agents;

    Primary(Parts parts, Recovery.Outcome recovered) {
        Host host = parts.host();
        LiveSettings settings = parts.settings();
        LogLayout layout = recovered.directory().log().layout();
        SegmentSupply supply = new SegmentSupply(host, recovered.directory(), () -> Options.fill(settings.get()));
        this.parts = parts;
        this.log =
                Log.resume(host, supply, Options.log(settings, parts.keepers()::keepsForBackup), recovered.resumeAt());

        CommitInterlock interlock = new CommitInterlock(host);
        WalWriter walWriter = new WalWriter(host, log, () -> Options.walWriter(settings.get()));
        Preallocator preallocator = new Preallocator(host, log, () -> Options.preallocator(settings.get()));
        this.commitPath = new CommitPath(host, log, parts.ids(), interlock, walWriter);
        this.protocol = new CheckpointProtocol(
                host, log, parts.control(), interlock, parts.binding(), parts.housekeeping(), parts::checkpointOptions);
        this.checkpointer = new Checkpointer(host, log, protocol, parts::checkpointOptions);
        this.backup = new BaseBackup(parts, log, checkpointer);
        this.agents = List.of(preallocator, checkpointer, walWriter);
        log.observeWith((fromLsn, toLsn) -> {
            if (layout.offsetInSegment(toLsn) == 0) {
                parts.archiver().submit(log.identity().fileNameAt(fromLsn));
            }
            preallocator.advanced(fromLsn, toLsn);
            checkpointer.advanced(fromLsn, toLsn);
        });
    }

    void start(Recovery.Outcome recovered) {
        parts.archiveQueue().pause(false);
        parts.archiveQueue().prepare();
        parts.slots().syncWhatWasFound();
        parts.ids().continueFrom(recovered.nextXid());
        Host host = parts.host();
        WitnessFile witness =
                WitnessFile.open(host.disk(), host.scheduler(), parts.files().root(), log.identity());
        parts.binding().beforeWriting(lsn -> {
            log.flush(lsn);
            if (host.upholds(Safeguard.STATE_WITNESS)) {
                witness.cover(lsn, log::witnessLsn);
            }
        });
        parts.binding().beforeSaving(() -> parts.binding().flushLogBeforeWriting(log.witnessLsn()));
        parts.state().recovered();
        if (recovered.replayed()) {
            protocol.take(CheckpointCause.END_OF_RECOVERY, Pacer.IMMEDIATE);
        } else {
            protocol.preallocate();
        }
        parts.promotion().finish(parts.control());
        backup.removeLabel();
        if (parts.archiveQueue().isArchiving()) {
            queueFinishedFiles();
            parts.archiver().start();
        }
        agents.forEach(BackgroundAgent::start);
    }

    /** A crash can lose a {@code .ready} file, and a promotion leaves files that never had one. */
    private void queueFinishedFiles() {
        LogLayout layout = log.identity().layout();
        parts.host().disk().list(parts.files().wal()).stream()
                .filter(name -> LogLayout.isHistoryName(name)
                        || name.endsWith(LogLayout.PARTIAL_SUFFIX)
                        || (LogLayout.isSegmentName(name)
                                && layout.segmentOf(name) < layout.segmentOf(log.flushedLsn())))
                .forEach(parts.archiver()::submit);
    }

    public Log log() {
        return log;
    }

    public CommitPath commitPath() {
        return commitPath;
    }

    public BaseBackup backup() {
        return backup;
    }

    @Override
    public SegmentDirectory directory() {
        return log.supply().directory();
    }

    @Override
    public long writtenLsn() {
        return log.writtenLsn();
    }

    @Override
    public long durableLsn() {
        return log.flushedLsn();
    }

    void checkpoint() {
        checkpointer.checkpointNow();
    }

    List<BackgroundAgent> agents() {
        return agents;
    }

    /** Leaves a shutdown checkpoint as the last record, and everything before it in the archive if that will take it. */
    void shutDown() {
        agents.forEach(BackgroundAgent::stop);
        log.refuseOtherThreads();
        if (parts.archiveQueue().isArchiving()) {
            log.switchSegment();
        }
        protocol.take(CheckpointCause.SHUTDOWN, Pacer.IMMEDIATE);
        backup.removeLabel();
        parts.archiver().drain();
    }
}
