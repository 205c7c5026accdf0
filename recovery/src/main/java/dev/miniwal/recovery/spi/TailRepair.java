package dev.miniwal.recovery.spi;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.Safeguard;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import dev.miniwal.wal.spi.segment.Zeros;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Makes the end of the log on disk what the survey saw: durable up to a position, and empty from there on.
 *
 * <p>PostgreSQL syncs the whole directory instead, in {@code SyncDataDirectory}, and leaves old bytes past the end as
 * they are.
 */
public final class TailRepair {

    private final Disk disk;
    private final Instruments instruments;
    private final SegmentDirectory directory;
    private final LogLayout layout;

    public TailRepair(Disk disk, Instruments instruments, SegmentDirectory directory) {
        this.disk = disk;
        this.instruments = instruments;
        this.directory = directory;
        this.layout = directory.identity().layout();
    }

    /**
     * After a kill, the last segment may be only in the page cache. After a failed sync it may even be marked clean
     * there, and a sync alone would do nothing. So it is written again. Earlier segments were synced when they ended.
     */
    public void rewriteBefore(long lsn) {
        long segment = layout.segmentEndingAt(lsn);
        if (!instruments.upholds(Safeguard.SYNC_BEFORE_REPLAY)
                || directory.origin(segment).isEmpty()) {
            return;
        }
        try (DiskFile file = open(segment)) {
            disk.copyBytes(file.path(), file, lsn - layout.segmentStart(segment));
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
    public void clearFrom(long lsn, List<Long> usedSegments) {
        if (!instruments.upholds(Safeguard.CLEAR_TAIL)) {
            return;
        }
        long segment = layout.segmentOf(lsn);
        usedSegments.stream()
                .filter(later -> later > segment)
                .map(directory.identity()::fileName)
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
        return disk.open(directory.pathOf(segment), StandardOpenOption.WRITE);
    }
}
