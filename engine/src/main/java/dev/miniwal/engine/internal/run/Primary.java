package dev.miniwal.engine.internal.run;

import dev.miniwal.archive.spi.restore.BaseBackup;
import dev.miniwal.archive.spi.restore.Promotion;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.spi.CheckpointCause;
import dev.miniwal.checkpointer.spi.CheckpointProtocol;
import dev.miniwal.checkpointer.spi.Checkpointer;
import dev.miniwal.checkpointer.spi.OldSegmentRemoval;
import dev.miniwal.checkpointer.spi.Pacer;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Host;
import dev.miniwal.recovery.spi.Recovery;
import dev.miniwal.wal.spi.commit.CommitInterlock;
import dev.miniwal.wal.spi.commit.TransactionWriter;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import dev.miniwal.wal.spi.write.Log;
import dev.miniwal.walwriter.spi.Preallocator;
import dev.miniwal.walwriter.spi.WalWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An engine that writes log: the log itself, and the three agents around it. */
public final class Primary implements Role {
    private final Host host;
    private final OpenDirectory directory;
    private final StateBinding binding;
    private final LogShipping shipping;
    private final Log log;
    private final CommitInterlock interlock;
    private final WalWriter walWriter;
    private final CheckpointProtocol protocol;
    private final Checkpointer checkpointer;
    private final BaseBackup backup;
    private final List<BackgroundAgent> agents;

    private volatile @Nullable TimelineHistory history;

    Primary(
            Host host,
            OpenDirectory directory,
            StateBinding binding,
            LogShipping shipping,
            OldSegmentRemoval removal,
            Recovery.Outcome recovered) {
        LiveSettings settings = directory.settings();
        SegmentSupply supply = new SegmentSupply(
                host.disk(),
                host.scheduler(),
                host.fuse(),
                host.instruments(),
                recovered.directory(),
                () -> Options.fill(settings.get()));
        this.host = host;
        this.directory = directory;
        this.binding = binding;
        this.shipping = shipping;
        this.log =
                Log.resume(host, supply, Options.log(settings, shipping.backupHold()::isHolding), recovered.resumeAt());
        this.interlock = new CommitInterlock(host.scheduler(), host.fuse());
        this.walWriter = new WalWriter(host.scheduler(), host.fuse(), log, () -> Options.walWriter(settings.get()));
        Preallocator preallocator =
                new Preallocator(host.scheduler(), host.fuse(), log, () -> Options.preallocator(settings.get()));
        this.protocol = new CheckpointProtocol(
                host.scheduler(),
                host.clock(),
                host.fuse(),
                host.instruments(),
                log,
                directory.control(),
                interlock,
                binding,
                removal,
                directory::checkpointOptions);
        this.checkpointer = new Checkpointer(
                host.scheduler(), host.fuse(), host.instruments(), log, protocol, directory::checkpointOptions);
        this.backup = new BaseBackup(
                host.disk(),
                host.scheduler(),
                host.fuse(),
                directory.files().forRestores(),
                directory.control(),
                shipping.backupHold(),
                shipping.archiver(),
                log,
                checkpointer);
        this.agents = List.of(preallocator, checkpointer, walWriter);

        LogLayout layout = directory.layout();
        log.observeWith((fromLsn, toLsn) -> {
            if (layout.offsetInSegment(toLsn) == 0) {
                shipping.archiver().submit(log.identity().fileNameAt(fromLsn));
            }
            preallocator.advanced(fromLsn, toLsn);
            checkpointer.advanced(fromLsn, toLsn);
        });
    }

    void start(Recovery.Outcome recovered, Promotion promotion, boolean isPromoted) {
        shipping.queue().pause(false);
        shipping.queue().prepare();
        shipping.slots().syncWhatWasFound();
        directory.witness().prepare();
        binding.ids().continueFrom(recovered.nextXid());
        binding.beforeWriting(this::beforeStateWrites);
        binding.beforeSaving(() -> binding.flushLogBeforeWriting(log.witnessLsn()));
        binding.state().recovered();
        if (!recovered.replayed()) {
            protocol.preallocate();
        } else if (needsCheckpointFirst(isPromoted)) {
            protocol.take(CheckpointCause.END_OF_RECOVERY, Pacer.IMMEDIATE);
        } else {
            checkpointer.checkpointSoon();
        }
        promotion.finish(directory.control());
        backup.removeLabel();
        if (shipping.queue().isArchiving()) {
            shipping.archiver().submitAllBefore(directory.layout().segmentOf(log.flushedLsn()), directory.layout());
            shipping.archiver().start();
        }
        agents.forEach(BackgroundAgent::start);
    }

    /** Only that checkpoint records a new timeline, ends a salvage's gap, and tells a slot's reader of the crash. */
    private boolean needsCheckpointFirst(boolean isPromoted) {
        boolean followsCommits =
                shipping.slots().all().stream().anyMatch(slot -> slot.commits().isPresent());
        long replayedBytes = log.reservedLsn() - directory.control().data().redoLsn();
        return isPromoted
                || binding.gap().isPresent()
                || followsCommits
                || binding.state().needsCheckpointAfter(replayedBytes);
    }

    /** The log goes to disk before the data, and then so does the word that it has. */
    private void beforeStateWrites(long lsn) {
        log.flush(lsn);
        directory.witness().cover(log.identity(), lsn, log::witnessLsn);
    }

    public Log log() {
        return log;
    }

    public Committer newCommitter() {
        return new Committer(
                new TransactionWriter(host.clock(), host.fuse(), host.instruments(), log, binding.ids(), interlock),
                log,
                walWriter,
                binding.ids());
    }

    public BaseBackup backup() {
        return backup;
    }

    @Override
    public SegmentDirectory segments() {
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

    @Override
    public ShippedLog.Position flushed() {
        TimelineHistory known = history;
        if (known == null) {
            int timeline = log.identity().timeline();
            known = TimelineHistory.parse(
                    timeline,
                    timeline == 1
                            ? new byte[0]
                            : host.disk().read(directory.files().wal().resolve(TimelineHistory.fileName(timeline))));
            history = known;
        }
        return new ShippedLog.Position(known, log.flushedLsn());
    }

    @Override
    public void awaitFlushPast(long lsn, long timeoutNanos) {
        log.awaitFlushPast(lsn, timeoutNanos);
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
        if (shipping.queue().isArchiving()) {
            log.switchSegment();
        }
        protocol.take(CheckpointCause.SHUTDOWN, Pacer.IMMEDIATE);
        backup.removeLabel();
        shipping.archiver().drain();
    }
}
