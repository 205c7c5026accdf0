package dev.miniwal.archive.spi.ship;

import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.EventLog;
import dev.miniwal.host.spi.Mutex;
import dev.miniwal.wal.DiskException;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The empty files in {@code pg_wal/archive_status}: {@code NAME.ready} while a finished file waits for the archiver,
 * and {@code NAME.done} once it may be recycled. Safe for any thread.
 */
public final class ArchiveQueue {
    public static final String DIRECTORY_NAME = "archive_status";

    private static final EventLog LOG = EventLog.of(ArchiveQueue.class);
    private static final String READY = ".ready";
    private static final String DONE = ".done";

    private final Disk disk;
    private final Path walDirectory;
    private final Path directory;
    private final boolean archiving;
    private volatile boolean paused;

    /** Finished files whose {@code .ready} could not be made. Passing over one would leave a gap in the archive. */
    private final Set<String> unmarked = ConcurrentHashMap.newKeySet();

    /** Keeps a file from being marked as ready just as it becomes done. Never held across a sync. */
    private final Mutex markLock;

    /** {@code archiving} is whether {@code archive_mode} is other than off. */
    public ArchiveQueue(Disk disk, Scheduler scheduler, Path walDirectory, boolean archiving) {
        this.disk = disk;
        this.walDirectory = walDirectory;
        this.directory = walDirectory.resolve(DIRECTORY_NAME);
        this.archiving = archiving;
        this.markLock = new Mutex(scheduler);
    }

    /** Makes the folder if a copy left it out, and makes the marks durable that a killed process may have left. */
    public void prepare() {
        if (!disk.exists(directory)) {
            disk.createDirectories(directory);
            disk.syncDirectory(walDirectory);
        } else if (archiving) {
            disk.syncDirectory(directory);
        }
    }

    /** While a standby does not archive, a mark that it inherited must not keep a file for ever. */
    public void pause(boolean inRecovery) {
        paused = inRecovery;
    }

    public boolean isArchiving() {
        return archiving;
    }

    List<String> fileNames() {
        return disk.list(walDirectory);
    }

    Path fileOf(String name) {
        return walDirectory.resolve(name);
    }

    /** Queues a finished file that has no mark. This needs no sync: a start or a checkpoint does it again. */
    public void offer(String name) {
        if (!archiving) {
            return;
        }
        markLock.lock();
        try {
            if (!isDone(name)) {
                touch(name + READY);
            }
        } catch (DiskException e) {
            LOG.warn("{}; the file is archived all the same", e.getMessage());
            unmarked.add(name);
        } finally {
            markLock.unlock();
        }
    }

    public void markDone(String name) {
        markLock.lock();
        try {
            if (isReady(name)) {
                disk.rename(directory.resolve(name + READY), directory.resolve(name + DONE));
            } else {
                touch(name + DONE);
            }
            unmarked.remove(name);
        } finally {
            markLock.unlock();
        }
        // A crash before this has the file archived a second time.
        disk.syncDirectory(directory);
    }

    public boolean isReady(String name) {
        return disk.exists(directory.resolve(name + READY));
    }

    public boolean isDone(String name) {
        return disk.exists(directory.resolve(name + DONE));
    }

    /** Whether a finished file must stay, because the archive does not have it yet. */
    public boolean holdsBack(String name) {
        return archiving && !paused && !isDone(name);
    }

    /** History files first, so that others learn of a new timeline soon; then in the order of the log. */
    List<String> waiting() {
        Stream<String> marked = disk.list(directory).stream()
                .filter(mark -> mark.endsWith(READY))
                .map(ArchiveQueue::markedName);
        return Stream.concat(marked, unmarked.stream())
                .distinct()
                .sorted()
                .filter(name -> LogLayout.isSegmentOrPartial(name) || TimelineHistory.isFileName(name))
                .sorted(Comparator.comparing(name -> !TimelineHistory.isFileName(name)))
                .toList();
    }

    void forgetReady(String name) {
        unmarked.remove(name);
        disk.delete(directory.resolve(name + READY));
    }

    /** Deletes the marks of files that are gone. */
    public void forgetRemovedFiles() {
        try {
            forgetIf(name -> !disk.exists(fileOf(name)));
        } catch (DiskException e) {
            LOG.warn("{}; the next checkpoint will try again", e.getMessage());
        }
    }

    /** Deletes every mark, durably. Those in a backup speak of the original's files, not of the copies. */
    public void forgetAll() {
        forgetIf(name -> true);
        disk.syncDirectory(directory);
    }

    private void forgetIf(Predicate<String> obsolete) {
        for (String mark : disk.list(directory)) {
            if (isMark(mark) && obsolete.test(markedName(mark))) {
                disk.delete(directory.resolve(mark));
            }
        }
    }

    private static String markedName(String mark) {
        return mark.substring(0, mark.lastIndexOf('.'));
    }

    private void touch(String mark) {
        disk.open(directory.resolve(mark), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .close();
    }

    /** The end of the last segment of a log that has a mark, or 0. Only a segment that is finished and synced gets one. */
    public long markedLsn(LogIdentity identity) {
        List<String> marks = disk.exists(directory) ? disk.list(directory) : List.of();
        List<String> names = marks.stream()
                .filter(ArchiveQueue::isMark)
                .map(ArchiveQueue::markedName)
                .toList();
        return identity.segmentsAmong(names).stream()
                .mapToLong(segment -> identity.layout().segmentStart(segment + 1))
                .max()
                .orElse(0);
    }

    private static boolean isMark(String name) {
        return name.endsWith(READY) || name.endsWith(DONE);
    }
}
