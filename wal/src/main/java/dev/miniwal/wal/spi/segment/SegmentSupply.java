package dev.miniwal.wal.spi.segment;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.segment.SegmentMaker.Blank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * Hands the writer its next segment. With luck the file is there already, made ahead of need or recycled, under a name
 * that is durable. If the file is missing, or its name is not durable yet, the writer must see to that itself, and
 * every commit waits meanwhile.
 *
 * <p>In PostgreSQL: {@code XLogFileInit}, which has no frontier to look at.
 */
public final class SegmentSupply {
    private static final EventLog LOG = EventLog.of(SegmentSupply.class);

    private final Disk disk;
    private final Scheduler scheduler;
    private final Fuse fuse;
    private final Instruments instruments;
    private final SegmentDirectory directory;
    private final SegmentMaker maker;
    private final Supplier<FillMethod> fillMethod;
    private final int segmentSize;

    public SegmentSupply(
            Disk disk,
            Scheduler scheduler,
            Fuse fuse,
            Instruments instruments,
            SegmentDirectory directory,
            Supplier<FillMethod> fillMethod) {
        this.disk = disk;
        this.scheduler = scheduler;
        this.fuse = fuse;
        this.instruments = instruments;
        this.directory = directory;
        this.fillMethod = fillMethod;
        this.segmentSize = directory.identity().layout().segmentSize();
        this.maker = new SegmentMaker(disk, directory.path(), segmentSize);
    }

    public SegmentDirectory directory() {
        return directory;
    }

    /** Opens a segment for the writer, who holds the write lock: every committer waits for this. */
    public DiskFile openForWriting(long segment, OpenOption... options) {
        Path path = directory.pathOf(segment);
        if (directory.enter(segment) && !disk.exists(path)) {
            directory.rescan();
        }
        if (directory.origin(segment).isEmpty()) {
            stall(() -> createOne(segment, FillPace.FULL_SPEED, Counter.SEGMENTS_CREATED_INLINE));
        }
        DiskFile file = disk.open(path, options);
        if (instruments.upholds(Safeguard.RENAME_FRONTIER) && !directory.isDurable(segment)) {
            stall(() -> syncNameBeforeWriting(file));
        }
        if (file.size() < segmentSize) {
            // Cut short while unused. Without the sync, a power cut could leave it short with log in it.
            Zeros.write(file, segmentSize - 1, segmentSize);
            file.sync();
        }
        return file;
    }

    /**
     * Someone has installed this name and not yet synced it. A commit synced into the file now would survive a power
     * cut, but perhaps under the file's old name, where recovery never looks.
     */
    private void syncNameBeforeWriting(DiskFile file) {
        instruments.count(Counter.FRONTIER_FALLBACKS, 1);
        instruments.reach(InjectionPoint.FALLBACK_BEFORE_SYNC);
        file.sync();
        directory.sync();
    }

    private void stall(Runnable work) {
        long start = scheduler.nanoTime();
        work.run();
        instruments.count(Counter.SEGMENT_WAIT_NANOS, scheduler.nanoTime() - start);
    }

    /** Refuses, before anything is made, a run of segments that the disk has no room for. */
    public void requireSpaceUpTo(long last) {
        Path path = directory.path();
        long missing = directory.countMissingUpTo(last);
        long free = disk.perform(
                "get the free space of", path, () -> Files.getFileStore(path).getUsableSpace());
        if (missing > free / segmentSize) {
            throw new DiskException(
                    "preallocate in",
                    path,
                    new IOException("No space for " + missing + " more segments of " + (segmentSize >> 20)
                            + " MB, with " + (free >> 20) + " MB free"));
        }
    }

    /** Makes every missing segment up to {@code last}, with one directory sync for all, and returns how many. */
    public int createAhead(long last, FillPace pace) {
        int created = 0;
        try {
            while (directory.firstMissing() <= last) {
                created += create(last, pace, Counter.SEGMENTS_CREATED_AHEAD) ? 1 : 0;
            }
            return created;
        } finally {
            if (created > 0) {
                syncNewNames();
            }
        }
    }

    /** Makes the first missing segment, if that is at most {@code limit}. Nobody waits for it, so failing is no harm. */
    public boolean tryCreateOne(long limit, FillPace pace) {
        try {
            return createOne(limit, pace, Counter.SEGMENTS_CREATED_AHEAD);
        } catch (WalException e) {
            fuse.check();
            LOG.warn("could not make a segment ahead of need: {}", e.getMessage());
            return false;
        }
    }

    private boolean createOne(long limit, FillPace pace, Counter counter) {
        boolean created = create(limit, pace, counter);
        if (created) {
            syncNewNames();
        }
        return created;
    }

    /** Returns false if others filled every name up to {@code limit} while the file was being made. */
    private boolean create(long limit, FillPace pace, Counter counter) {
        Blank blank = maker.make(fillMethod.get(), pace);
        OptionalLong segment = OptionalLong.empty();
        try {
            instruments.reach(InjectionPoint.CREATE_BEFORE_INSTALL);
            segment = directory.install(blank.path(), blank.origin(), limit);
        } finally {
            if (segment.isEmpty()) {
                maker.discard(blank.path());
            }
        }
        segment.ifPresent(installed -> {
            instruments.count(counter, 1);
            instruments.listener().created(directory.identity().fileName(installed));
        });
        return segment.isPresent();
    }

    private void syncNewNames() {
        instruments.reach(InjectionPoint.CREATE_BEFORE_SYNC);
        directory.sync();
    }

    /** Deletes the unused segments above {@code lastKept}, highest first, and returns how many. */
    public int trim(long lastKept) {
        List<Long> segments = directory.segments();
        int removed = 0;
        try {
            for (int i = segments.size() - 1; i >= 0 && segments.get(i) > lastKept; i--) {
                removed += directory.removeUnused(segments.get(i)) ? 1 : 0;
            }
            return removed;
        } catch (WalException e) {
            // The file that could not be deleted is still there, though the catalog has let go of it.
            directory.rescan();
            throw e;
        } finally {
            directory.sync();
        }
    }
}
