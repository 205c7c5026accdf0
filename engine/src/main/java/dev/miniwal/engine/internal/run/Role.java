package dev.miniwal.engine.internal.run;

import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.wal.spi.segment.SegmentDirectory;

/** What can be asked of an engine's log, whether it is being written or replayed. */
public interface Role {
    SegmentDirectory segments();

    /** How far the files hold log. */
    long writtenLsn();

    /** How far that is durable. */
    long durableLsn();

    /** How far it could be sent to a standby. */
    ShippedLog.Position flushed();

    void awaitFlushPast(long lsn, long timeoutNanos);
}
