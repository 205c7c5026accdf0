package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.internal.Restartpoints;
import dev.miniwal.engine.internal.recovery.Recovery;
import dev.miniwal.engine.internal.restore.ArchiveRecovery;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import java.util.function.Consumer;
import org.slf4j.Logger;

/** An engine that replays an archive, and the agent that keeps looking in it until told to promote. */
final class Standby extends BackgroundAgent implements Role {
    private static final Logger LOG = Loggers.of(Standby.class);

    private final Parts parts;
    private final ArchiveRecovery recovery;
    private final Consumer<Recovery.Outcome> becomePrimary;
    private volatile boolean promotionWanted;
    private boolean paused;
    private boolean promoted;

    Standby(Parts parts, Consumer<Recovery.Outcome> becomePrimary) {
        super(parts.host());
        this.parts = parts;
        this.becomePrimary = becomePrimary;
        parts.archiveQueue()
                .pause(parts.settings().get().get(ArchiveSettings.ARCHIVE_MODE) != ArchiveSettings.Mode.ALWAYS);
        Restartpoints restartpoints = new Restartpoints(
                host, parts.control(), parts.binding(), parts.housekeeping(), parts::checkpointOptions);
        this.recovery = ArchiveRecovery.begin(
                new ArchiveRecovery.Context(
                        host,
                        parts.files(),
                        parts.settings(),
                        parts.control(),
                        parts.state(),
                        parts.ids(),
                        parts.slots(),
                        parts.archiveQueue(),
                        restartpoints),
                parts.binding());
        parts.binding().beforeWriting(recovery::requireReplayUpTo);
    }

    @Override
    public String roleName() {
        return "standby";
    }

    /** Replays what is there on the caller's thread, so that opening reports a failure, and goes on in the background. */
    void catchUpAndStart() {
        doWork();
        if (!promoted) {
            if (parts.settings().get().get(ArchiveSettings.ARCHIVE_MODE) == ArchiveSettings.Mode.ALWAYS) {
                parts.archiver().start();
            }
            start();
        }
    }

    void requestPromotion() {
        promotionWanted = true;
        wake();
    }

    @Override
    public int doWork() {
        if (promoted) {
            return 0;
        }
        // Read first, so that all that was archived before the request is replayed.
        boolean wanted = promotionWanted;
        recovery.replayAvailable();
        parts.archiver().wake();
        if (wanted || (recovery.isAtTarget() ? promotesAtTarget() : !recovery.isStandby())) {
            becomePrimary.accept(recovery.fork());
            promoted = true;
        }
        return 0;
    }

    private boolean promotesAtTarget() {
        String reached = "recovery has reached its target at " + Lsn.format(recovery.replayLsn());
        return switch (parts.settings().get().get(ArchiveSettings.RECOVERY_TARGET_ACTION)) {
            case PROMOTE -> true;
            case SHUTDOWN -> throw host.fuse().giveNotice(reached + ", and recovery_target_action is shutdown");
            case PAUSE -> {
                if (!paused) {
                    LOG.info("{}, and pauses until pg_promote()", reached);
                }
                paused = true;
                yield false;
            }
        };
    }

    @Override
    protected long idleNanos() {
        return paused || promoted
                ? Scheduler.FOREVER
                : parts.settings()
                        .get()
                        .get(ArchiveSettings.WAL_RETRIEVE_RETRY_INTERVAL)
                        .toNanos();
    }

    @Override
    public SegmentDirectory directory() {
        return recovery.directory();
    }

    @Override
    public long writtenLsn() {
        return recovery.replayLsn();
    }

    @Override
    public long durableLsn() {
        return recovery.replayLsn();
    }
}
