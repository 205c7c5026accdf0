package dev.miniwal.engine.internal.recovery;

import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.internal.format.LogLayout;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
import dev.miniwal.wal.internal.segment.Zeros;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Makes the end of the log on disk what the survey saw: durable up to a position, and empty from there on. */
final class TailRepair {

    private final Host host;
    private final SegmentDirectory directory;
    private final LogLayout layout;

    TailRepair(Host host, SegmentDirectory directory) {
        this.host = host;
        this.directory = directory;
        this.layout = directory.log().layout();
    }

    /**
     * After a kill, the last segment may be only in the page cache. After a failed sync it may even be marked clean
     * there, and a sync alone would do nothing. So it is written again. Earlier segments were synced when they ended.
     */
    void rewriteBefore(long lsn) {
        long segment = layout.segmentEndingAt(lsn);
        if (!host.upholds(Safeguard.SYNC_BEFORE_REPLAY)
                || directory.origin(segment).isEmpty()) {
            return;
        }
        try (DiskFile file = open(segment)) {
            host.disk().copyBytes(file.path(), file, lsn - layout.segmentStart(segment));
            // Without this, state could be built and saved from records that the next power cut takes away.
            file.syncData();
        }
    }

    /**
     * Intact records may lie past the torn one, at their right addresses. If new records of the same lengths were
     * written up to them, a second recovery would read on into transactions that the first had dropped.
     *
     * @param usedSegments those past the position that hold pages of this log; only damage leaves more than one
     */
    void clearFrom(long lsn, List<Long> usedSegments) {
        if (!host.upholds(Safeguard.CLEAR_TAIL)) {
            return;
        }
        long segment = layout.segmentOf(lsn);
        usedSegments.stream()
                .filter(later -> later > segment)
                .map(directory.log()::fileName)
                .forEach(directory::remove);
        directory.sync();
        if (directory.origin(segment).isPresent()) {
            try (DiskFile file = open(segment)) {
                Zeros.write(file, layout.offsetInSegment(lsn), layout.segmentSize());
                // Without this, a power cut could keep the new records and bring the old ones back.
                file.syncData();
            }
        }
    }

    private DiskFile open(long segment) {
        return host.disk().open(directory.pathOf(segment), StandardOpenOption.WRITE);
    }
}
