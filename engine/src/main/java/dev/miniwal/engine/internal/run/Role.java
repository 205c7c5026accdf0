package dev.miniwal.engine.internal.run;

import dev.miniwal.wal.internal.segment.SegmentDirectory;

/** What can be asked of an engine's log, whether it is being written or replayed. */
public interface Role {
    SegmentDirectory directory();

    /** How far the files hold log. */
    long writtenLsn();

    /** How far that is durable. */
    long durableLsn();
}
