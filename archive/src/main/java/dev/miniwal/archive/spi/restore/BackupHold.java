package dev.miniwal.archive.spi.restore;

import dev.miniwal.checkpointer.spi.LogHolder;
import dev.miniwal.wal.spi.format.LogLayout;
import java.util.List;

/** Keeps the log from the start of a running backup on. */
public final class BackupHold implements LogHolder {
    private static final long NO_BACKUP = Long.MAX_VALUE;

    private final LogLayout layout;

    private volatile long fromLsn = NO_BACKUP;

    public BackupHold(LogLayout layout) {
        this.layout = layout;
    }

    void keepFrom(long lsn) {
        fromLsn = lsn;
    }

    void letGo() {
        fromLsn = NO_BACKUP;
    }

    /** Beyond every position if no backup runs. */
    public long fromLsn() {
        return fromLsn;
    }

    public boolean isHolding() {
        return fromLsn != NO_BACKUP;
    }

    @Override
    public List<String> release(List<String> old, long keptLsn, long endLsn) {
        return old.stream().filter(name -> reasonsToKeep(name).isEmpty()).toList();
    }

    @Override
    public List<String> reasonsToKeep(String fileName) {
        return layout.segmentOf(fileName) >= layout.segmentOf(fromLsn) ? List.of("backup in progress") : List.of();
    }
}
