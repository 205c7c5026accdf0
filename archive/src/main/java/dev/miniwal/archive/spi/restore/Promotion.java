package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.ship.ArchiveQueue;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.Zeros;
import java.nio.file.Path;
import java.util.List;

/**
 * The files of a new timeline. The first checkpoint on it makes it count. Its history file is written before that,
 * under a pending name, and gets its real one last. So after a crash that name says what is left to finish, or to undo.
 */
public final class Promotion {
    private static final String PENDING_SUFFIX = ".pending";

    private final Scheduler scheduler;
    private final Instruments instruments;
    private final Disk disk;
    private final RestoreFiles files;
    private final ArchiveQueue queue;

    public Promotion(Disk disk, Scheduler scheduler, Instruments instruments, RestoreFiles files, ArchiveQueue queue) {
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.disk = disk;
        this.files = files;
        this.queue = queue;
    }

    /** Starts the timeline's first segment as a copy of its parent's, up to the fork. */
    SegmentDirectory begin(TimelineHistory history, LogIdentity parent, Path lastSegment) {
        LogIdentity identity = parent.onTimeline(history.timeline());
        LogLayout layout = identity.layout();
        int forkOffset = layout.offsetInSegment(history.beginLsn());
        disk.replace(pendingHistory(history.timeline()), history.encode());
        if (forkOffset > 0) {
            // If replay read this stretch from a child's copy, the parent's own file here is only what a backup left.
            Path parents = files.wal().resolve(parentsLastSegment(history, layout));
            if (!parents.equals(lastSegment) && !queue.isReady(parentsLastSegment(history, layout))) {
                disk.delete(parents);
            }
            copyHead(
                    disk,
                    lastSegment,
                    files.wal().resolve(identity.fileNameAt(history.beginLsn())),
                    forkOffset,
                    layout);
        }
        // No name of the old timeline counts here: the frontier starts afresh.
        SegmentDirectory directory = new SegmentDirectory(
                disk, scheduler, instruments, files.wal(), identity, layout.segmentOf(history.beginLsn()));
        directory.sync();
        return directory;
    }

    /** Makes a segment, durably, of another's first bytes and then zeros. */
    static void copyHead(Disk disk, Path source, Path target, int length, LogLayout layout) {
        disk.replace(target, copy -> {
            disk.copyBytes(source, copy, length);
            Zeros.write(copy, length, layout.segmentSize());
            copy.sync();
        });
    }

    /** Does what is left of a promotion whose checkpoint is in the control file. Otherwise it does nothing. */
    public void finish(ControlFile controlFile) {
        ControlData control = controlFile.data();
        int timeline = control.checkpoint().timeline();
        Path pending = pendingHistory(timeline);
        if (timeline == 1 || control.minRecoveryPoint().isSet() || !disk.exists(pending)) {
            return;
        }
        // After a kill, what the control file says may not be durable yet, and all that follows relies on it.
        controlFile.write(control);
        TimelineHistory history = TimelineHistory.parse(timeline, disk.read(pending));
        LogLayout layout = control.identity().layout();
        disk.delete(files.recoverySignal());
        disk.delete(files.standbySignal());
        disk.delete(files.streamed());
        disk.syncDirectory(files.root());

        // Under its full name, the archive would take the parent's unfinished segment for a whole one.
        String last = parentsLastSegment(history, layout);
        boolean unfinished =
                layout.offsetInSegment(history.beginLsn()) > 0 && !queue.isDone(last) && !queue.isReady(last);
        if (unfinished && disk.exists(files.wal().resolve(last))) {
            disk.rename(files.wal().resolve(last), files.wal().resolve(last + LogLayout.PARTIAL_SUFFIX));
        }
        filesOffThePath(layout, history, timeline)
                .forEach(name -> disk.delete(files.wal().resolve(name)));
        instruments.reach(InjectionPoint.PROMOTE_BEFORE_SYNC);
        // One sync for the batch. A file that a cut brings back has no mark, and would be archived as if it were log.
        // But until this sync the history is still pending, so the next start deletes it again before anything else.
        disk.syncDirectory(files.wal());

        disk.rename(pending, files.wal().resolve(TimelineHistory.fileName(timeline)));
        disk.syncDirectory(files.wal());
    }

    /** Removes what a promotion left that never got as far as its checkpoint. */
    void undoUnfinished(SegmentDirectory directory) {
        for (String name : disk.list(files.wal())) {
            if (name.endsWith(TimelineHistory.SUFFIX + PENDING_SUFFIX)) {
                directory.fileNames().stream()
                        .filter(file -> LogLayout.timelineOf(file) == LogLayout.timelineOf(name))
                        .forEach(directory::remove);
                directory.sync();
                disk.delete(files.wal().resolve(name));
                disk.syncDirectory(files.wal());
            }
        }
    }

    /** The same clean-up for the forks that replay has passed, before a restartpoint could queue those files. */
    void removeFilesOffThePath(SegmentDirectory directory, TimelineHistory history, int replayedTimeline) {
        filesOffThePath(directory.identity().layout(), history, replayedTimeline)
                .forEach(directory::remove);
        directory.sync();
    }

    /**
     * The segments of earlier timelines that reach past their forks, unless they wait for the archive. They are deleted
     * and not recycled, since they may hold pages with the very addresses that the new timeline is about to use.
     */
    private List<String> filesOffThePath(LogLayout layout, TimelineHistory history, int timeline) {
        return disk.list(files.wal()).stream()
                .filter(name -> LogLayout.isSegmentName(name) && LogLayout.timelineOf(name) < timeline)
                .filter(name -> layout.segmentOf(name) >= layout.segmentOf(history.endOf(LogLayout.timelineOf(name))))
                .filter(name -> !queue.isReady(name))
                .toList();
    }

    private Path pendingHistory(int timeline) {
        return files.wal().resolve(TimelineHistory.fileName(timeline) + PENDING_SUFFIX);
    }

    private static String parentsLastSegment(TimelineHistory history, LogLayout layout) {
        return layout.fileName(history.timelineAt(history.beginLsn() - 1), layout.segmentOf(history.beginLsn()));
    }
}
