package dev.miniwal.wal.spi.segment;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.Counter;
import dev.miniwal.wal.Frontier;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.SegmentStatus.Origin;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/**
 * Every change to the names in {@code pg_wal}. None is durable until {@link #sync()}, so that a caller can make many
 * and pay for one. Safe for any thread.
 *
 * <p>In PostgreSQL: {@code InstallXLogFileSegment} and {@code RemoveXlogFile}, which sync after every file.
 */
public final class SegmentDirectory {
    private final Instruments instruments;
    private final Disk disk;
    private final Path path;
    private final LogIdentity identity;
    private final SegmentCatalog catalog;

    /** Keeps the catalog and the directory in step. It is never held across a sync. */
    private final Mutex namesLock;

    /** Takes stock of a directory whose log continues in segment {@code current}. */
    public SegmentDirectory(
            Disk disk, Scheduler scheduler, Instruments instruments, Path path, LogIdentity identity, long current) {
        this.instruments = instruments;
        this.disk = disk;
        this.path = path;
        this.identity = identity;
        this.catalog = new SegmentCatalog(current);
        this.namesLock = new Mutex(scheduler);
        for (String name : disk.list(path)) {
            if (name.startsWith(SegmentMaker.TEMPORARY_PREFIX) || name.endsWith(Disk.TEMPORARY_SUFFIX)) {
                disk.delete(path.resolve(name));
            }
        }
        // A killed process may have left names that were never synced, so what is found starts beyond the frontier.
        rescan();
    }

    public Path path() {
        return path;
    }

    public Path pathOf(long segment) {
        return path.resolve(identity.fileName(segment));
    }

    public LogIdentity identity() {
        return identity;
    }

    /** The names of all files that hold log, of any timeline, in the order of the log. */
    public List<String> fileNames() {
        return disk.list(path).stream()
                .filter(LogLayout::isSegmentOrPartial)
                .sorted(Comparator.comparingLong(name -> identity.layout().segmentOf(name)))
                .toList();
    }

    /** The numbers of this timeline's segments, in order. */
    public List<Long> segments() {
        return catalog.segments();
    }

    /** How a segment came by its name, if it exists. */
    public Optional<Origin> origin(long segment) {
        return catalog.origin(segment);
    }

    public boolean isDurable(long segment) {
        return catalog.isDurable(segment);
    }

    public Frontier frontier() {
        long segment = catalog.frontier();
        return new Frontier(identity.timeline(), segment, identity.fileName(segment));
    }

    /** The first segment that the writer would find missing. */
    public long firstMissing() {
        return catalog.firstMissing();
    }

    long countMissingUpTo(long last) {
        return catalog.countMissingUpTo(last);
    }

    /** Catches up with files that somebody else put there or took away. */
    public void rescan() {
        namesLock.lock();
        try {
            Set<Long> found = new TreeSet<>(identity.segmentsAmong(disk.list(path)));
            for (long known : catalog.segments()) {
                if (!found.remove(known)) {
                    catalog.remove(known);
                }
            }
            found.forEach(segment -> catalog.add(segment, Origin.FOUND));
        } finally {
            namesLock.unlock();
        }
    }

    /** Moves the writer to a segment, which from then on cannot be trimmed, and says whether its file exists. */
    public boolean enter(long segment) {
        namesLock.lock();
        try {
            catalog.enter(segment);
            return catalog.origin(segment).isPresent();
        } finally {
            namesLock.unlock();
        }
    }

    /** Gives a file the first free name, and returns its number. Empty if no name up to {@code limit} is free. */
    OptionalLong install(Path file, Origin origin, long limit) {
        namesLock.lock();
        try {
            for (long segment = catalog.firstMissing(); segment <= limit; segment = catalog.firstMissing()) {
                // A rename would replace an existing file without a word.
                if (disk.exists(pathOf(segment))) {
                    catalog.add(segment, Origin.FOUND);
                } else {
                    disk.rename(file, pathOf(segment));
                    catalog.add(segment, origin);
                    return OptionalLong.of(segment);
                }
            }
            return OptionalLong.empty();
        } finally {
            namesLock.unlock();
        }
    }

    /** Renames an old segment to the first free name, and returns its new number. Its old bytes stay in it. */
    public OptionalLong recycle(String oldName, long limit) {
        OptionalLong renamed = install(path.resolve(oldName), Origin.RECYCLED, limit);
        if (renamed.isPresent()) {
            forget(oldName);
            instruments.count(Counter.SEGMENTS_RECYCLED, 1);
            instruments.listener().recycled(oldName, identity.fileName(renamed.getAsLong()));
        }
        return renamed;
    }

    /** Deletes a file that the writer has left behind, or will never come to. */
    public void remove(String name) {
        disk.delete(path.resolve(name));
        forget(name);
        catalog.countDeletion();
        instruments.count(Counter.SEGMENTS_REMOVED, 1);
        instruments.listener().removed(name);
    }

    private void forget(String name) {
        identity.segmentsAmong(List.of(name)).forEach(catalog::remove);
    }

    /** Puts a copy of a file from elsewhere in a segment's place, durably. There must be no writer. */
    public void copyIn(long segment, Path file) {
        disk.copy(file, pathOf(segment));
        catalog.add(segment, Origin.RESTORED);
        sync();
    }

    /** Deletes a future segment, unless the writer has reached it by now, and says whether it did. */
    boolean removeUnused(long segment) {
        namesLock.lock();
        try {
            if (segment <= catalog.current() || catalog.origin(segment).isEmpty()) {
                return false;
            }
            // Lower the frontier first: a file that is later made under this name starts out not durable.
            catalog.remove(segment);
            instruments.reach(InjectionPoint.TRIM_BEFORE_UNLINK);
            remove(identity.fileName(segment));
            return true;
        } finally {
            namesLock.unlock();
        }
    }

    /** Makes every change so far durable, whoever made it, which moves the frontier. */
    public void sync() {
        OptionalLong change = catalog.unsyncedChange();
        if (change.isEmpty()) {
            return;
        }
        if (instruments.upholds(Safeguard.DIRECTORY_SYNC)) {
            // A crash before this may bring back any old name and lose any new one, however well its file was synced.
            disk.syncDirectory(path);
            instruments.count(Counter.DIRECTORY_SYNCS, 1);
        }
        catalog.markDurable(change.getAsLong());
    }
}
