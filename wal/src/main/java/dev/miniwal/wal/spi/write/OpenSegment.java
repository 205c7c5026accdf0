package dev.miniwal.wal.spi.write;

import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.SyncMethod;
import dev.miniwal.wal.spi.segment.SegmentSupply;
import java.nio.file.StandardOpenOption;

/**
 * The segment file being written, opened as {@code wal_sync_method} requires.
 *
 * <p>In PostgreSQL: {@code openLogFile} and {@code issue_xlog_fsync}.
 */
record OpenSegment(DiskFile file, SyncMethod method) {
    static OpenSegment open(SegmentSupply supply, long segment, SyncMethod method) {
        DiskFile file = switch (method) {
            case FDATASYNC, FSYNC -> supply.openForWriting(segment, StandardOpenOption.WRITE);
            case OPEN_DATASYNC -> supply.openForWriting(segment, StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
            case OPEN_SYNC -> supply.openForWriting(segment, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        };
        return new OpenSegment(file, method);
    }

    /** Makes what was written durable, and says whether that took a call of its own. */
    boolean sync() {
        switch (method) {
            case FDATASYNC -> file.syncData();
            case FSYNC -> file.sync();
            case OPEN_DATASYNC, OPEN_SYNC -> {
                return false;
            }
        }
        return true;
    }
}
