package dev.miniwal.engine.internal.run;

import dev.miniwal.archive.spi.restore.ArchiveRecovery;
import dev.miniwal.archive.spi.ship.Archiver;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.BackgroundAgent;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.WaitQueue;
import dev.miniwal.recovery.spi.Recovery;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.CommitPayload;
import dev.miniwal.wal.spi.format.RecordKind;
import dev.miniwal.wal.spi.format.RecordTime;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An engine in recovery, and the agent that replays whatever comes until it is told to promote. */
final class Standby extends BackgroundAgent implements Role, ReplayControl {
    private static final EventLog LOG = EventLog.of(Standby.class);

    private final InstantSource clock;
    private final Supplier<Settings> settings;
    private final Archiver archiver;
    private final ArchiveRecovery recovery;
    private final WalFetcher fetcher;
    private final Consumer<Recovery.Outcome> becomePrimary;
    private final WaitQueue followers;

    private volatile boolean promotionWanted;
    private volatile boolean pauseWanted;
    private volatile boolean paused;
    private volatile boolean promoted;
    private volatile @Nullable Instant lastCommitTime;
    private volatile boolean announcedTarget;
    private long caughtUpNanos;
    private boolean caughtUp = true;

    /** How long until the record that is held back is due. */
    private long delayNanos;

    Standby(
            Scheduler scheduler,
            InstantSource clock,
            Fuse fuse,
            Supplier<Settings> settings,
            Archiver archiver,
            ArchiveRecovery recovery,
            Replicator replicator,
            Consumer<Recovery.Outcome> becomePrimary) {
        super(scheduler, fuse);
        this.clock = clock;
        this.settings = settings;
        this.archiver = archiver;
        this.recovery = recovery;
        this.fetcher = new WalFetcher(scheduler, fuse, settings, recovery, replicator);
        this.becomePrimary = becomePrimary;
        this.followers = fuse.newWaitQueue();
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
        // Read first, so that all that had come before the request is replayed.
        boolean wanted = promotionWanted;
        caughtUpNanos = caughtUp ? scheduler.nanoTime() : caughtUpNanos;
        delayNanos = Scheduler.FOREVER;
        long receivedLsn = fetcher.receivedLsn();
        boolean ranOut = fetcher.replay(record -> !wanted && holdsBack(record), wanted);
        caughtUp = ranOut && receivedLsn == fetcher.receivedLsn();
        paused = pauseWanted;
        archiver.wake();
        if (wanted || (recovery.isAtTarget() ? promotesAtTarget() : ranOut && !recovery.isStandby())) {
            fetcher.replay(record -> false, true);
            becomePrimary.accept(recovery.fork());
            promoted = true;
        } else if (ranOut && recovery.isStandby()) {
            fetcher.connect(this::logArrived);
        }
        followers.wakeAll();
        return 0;
    }

    private void logArrived() {
        wake();
        followers.wakeAll();
    }

    private boolean holdsBack(LogRecord record) {
        if (pauseWanted) {
            return true;
        } else if (RecordKind.COMMIT.matches(record)) {
            Instant made = RecordTime.toInstant(CommitPayload.timestamp(record));
            Duration delay = settings.get().get(ArchiveSettings.RECOVERY_MIN_APPLY_DELAY);
            Duration left = Duration.between(clock.instant(), made.plus(delay));
            if (recovery.isStandby() && !delay.isZero() && left.compareTo(Duration.ZERO) > 0) {
                delayNanos = TimeUnit.NANOSECONDS.convert(left);
                return true;
            }
            lastCommitTime = made;
        }
        return false;
    }

    /** For the thread that replays. */
    long behindNanos() {
        return scheduler.nanoTime() - caughtUpNanos;
    }

    private boolean promotesAtTarget() {
        String reached = "recovery has reached its target at " + Lsn.format(recovery.replayLsn());
        return switch (settings.get().get(ArchiveSettings.RECOVERY_TARGET_ACTION)) {
            case PROMOTE -> true;
            case SHUTDOWN -> throw fuse.giveNotice(reached + ", and recovery_target_action is shutdown");
            case PAUSE -> {
                if (!announcedTarget) {
                    LOG.info("{}, and pauses until pg_promote()", reached);
                }
                announcedTarget = true;
                yield false;
            }
        };
    }

    @Override
    protected long idleNanos() {
        return announcedTarget || promoted ? Scheduler.FOREVER : Math.min(delayNanos, fetcher.idleNanos());
    }

    @Override
    public void pause(boolean wanted) {
        pauseWanted = wanted;
        if (!wanted) {
            paused = false;
        }
        if (!wanted && announcedTarget) {
            promotionWanted = true;
        }
        wake();
    }

    @Override
    public Pause pauseState() {
        if (announcedTarget || (pauseWanted && paused)) {
            return Pause.PAUSED;
        }
        return pauseWanted ? Pause.PAUSE_REQUESTED : Pause.NOT_PAUSED;
    }

    @Override
    public Optional<Lsn> receivedLsn() {
        return Optional.of(fetcher.receivedLsn()).filter(lsn -> lsn != 0).map(Lsn::new);
    }

    @Override
    public Optional<Instant> lastCommitTime() {
        return Optional.ofNullable(lastCommitTime);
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

    @Override
    public ShippedLog.Position flushed() {
        return fetcher.flushed();
    }

    @Override
    public void awaitFlushPast(long lsn, long timeoutNanos) {
        TimelineHistory history = recovery.history();
        followers.await(() -> promoted || flushed().lsn() > lsn || !history.equals(recovery.history()), timeoutNanos);
    }
}
