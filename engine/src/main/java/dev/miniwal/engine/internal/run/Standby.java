package dev.miniwal.engine.internal.run;

import dev.miniwal.archive.spi.restore.ArchiveRecovery;
import dev.miniwal.archive.spi.ship.Archiver;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Loggers;
import dev.miniwal.recovery.spi.Recovery;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;

/** An engine that replays an archive, and the agent that keeps looking in it until told to promote. */
final class Standby extends BackgroundAgent implements Role {
    private static final Logger LOG = Loggers.of(Standby.class);

    private final Supplier<Settings> settings;
    private final Archiver archiver;
    private final ArchiveRecovery recovery;
    private final Consumer<Recovery.Outcome> becomePrimary;
    private volatile boolean promotionWanted;
    private boolean paused;
    private boolean promoted;

    Standby(
            Scheduler scheduler,
            Fuse fuse,
            Supplier<Settings> settings,
            Archiver archiver,
            ArchiveRecovery recovery,
            Consumer<Recovery.Outcome> becomePrimary) {
        super(scheduler, fuse);
        this.settings = settings;
        this.archiver = archiver;
        this.recovery = recovery;
        this.becomePrimary = becomePrimary;
    }

    @Override
    public String roleName() {
        return "standby";
    }

    /** Replays what is there on the caller's thread, so that opening reports a failure, and goes on in the background. */
    void catchUpAndStart() {
        doWork();
        if (!promoted) {
            if (settings.get().get(ArchiveSettings.ARCHIVE_MODE) == ArchiveSettings.Mode.ALWAYS) {
                archiver.start();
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
        archiver.wake();
        if (wanted || (recovery.isAtTarget() ? promotesAtTarget() : !recovery.isStandby())) {
            becomePrimary.accept(recovery.fork());
            promoted = true;
        }
        return 0;
    }

    private boolean promotesAtTarget() {
        String reached = "recovery has reached its target at " + Lsn.format(recovery.replayLsn());
        return switch (settings.get().get(ArchiveSettings.RECOVERY_TARGET_ACTION)) {
            case PROMOTE -> true;
            case SHUTDOWN -> throw fuse.giveNotice(reached + ", and recovery_target_action is shutdown");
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
                : settings.get()
                        .get(ArchiveSettings.WAL_RETRIEVE_RETRY_INTERVAL)
                        .toNanos();
    }

    @Override
    public SegmentDirectory segments() {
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
