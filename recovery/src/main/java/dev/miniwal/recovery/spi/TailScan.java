package dev.miniwal.recovery.spi;

import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.List;

/**
 * What lies in the files past the last good record.
 *
 * <p>PostgreSQL never looks there.
 *
 * @param commits how many intact COMMITs there are
 * @param highestXid the low half of the latest transaction id among them
 * @param witnessLsn the highest position that one of them says was flushed
 * @param witnessAtLsn where that COMMIT starts
 * @param segments the segments, from the last good record's on, that hold a page of this log at its right address
 */
public record TailScan(long commits, long highestXid, long witnessLsn, long witnessAtLsn, List<Long> segments) {
    static final TailScan NONE = new TailScan(0, 0, 0, 0, List.of());

    /** Searches all of a source's segments past a position. */
    public static TailScan past(long goodUpToLsn, SegmentSource source, LogIdentity identity) {
        return new WitnessSearch(source, identity, identity.segmentsAmong(source.fileNames()), goodUpToLsn).run();
    }
}
