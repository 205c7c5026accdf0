package dev.miniwal.replication.internal.send;

import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the log's bytes for a stream, from whichever timeline's file holds them. For one thread. */
final class SegmentReader implements AutoCloseable {
    private final Disk disk;
    private final Path directory;
    private final LogLayout layout;
    private @Nullable DiskFile open;
    private long openSegment;
    private int openTimeline;

    SegmentReader(Disk disk, ShippedLog log) {
        this.disk = disk;
        this.directory = log.files().wal();
        this.layout = log.identity().layout();
    }

    /** Fills the buffer, which must not reach past the segment's end. */
    void read(TimelineHistory history, long lsn, ByteBuffer target) {
        long segment = layout.segmentOf(lsn);
        if (open == null || openSegment != segment || openTimeline != history.timeline()) {
            close();
            open = disk.open(find(history, segment), StandardOpenOption.READ);
            openSegment = segment;
            openTimeline = history.timeline();
        }
        int wanted = target.remaining();
        // A checkpoint may have recycled the file during the read, and then these are the bytes of its next life.
        if (open.read(target, layout.offsetInSegment(lsn)) < wanted || !disk.exists(open.path())) {
            throw gone(String.valueOf(open.path().getFileName()));
        }
    }

    /** A child timeline's file begins with a copy of its parent's, which may be gone. */
    Path find(TimelineHistory history, long segment) {
        List<String> names = history.timelinesIn(segment, layout).stream()
                .map(timeline -> layout.fileName(timeline, segment))
                .toList();
        return names.stream()
                .map(directory::resolve)
                .filter(disk::exists)
                .findFirst()
                .orElseThrow(() -> gone(names.get(0)));
    }

    private static Refusal gone(String name) {
        return new Refusal(Refusal.NO_FILE, "the segment " + name + " has already been removed");
    }

    @Override
    public void close() {
        letGo();
    }

    /** The next read opens its file afresh. */
    void letGo() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
