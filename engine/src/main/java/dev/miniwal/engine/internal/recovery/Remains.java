package dev.miniwal.engine.internal.recovery;

import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.util.List;

/**
 * What lies in the files past the last good record.
 *
 * @param commits how many intact COMMITs there are
 * @param highestXid the low half of the latest transaction id among them
 * @param witnessLsn the highest position that one of them says was flushed
 * @param witnessAtLsn where that COMMIT starts
 * @param segments the segments, from the last good record's on, that hold a page of this log at its right address
 */
public record Remains(long commits, long highestXid, long witnessLsn, long witnessAtLsn, List<Long> segments) {
    static final Remains NONE = new Remains(0, 0, 0, 0, List.of());

    /** Searches all of a source's segments past a position. */
    public static Remains past(long goodUpToLsn, SegmentSource source, LogIdentity log) {
        return new WitnessSearch(source, log, log.segmentsAmong(source.fileNames()), goodUpToLsn).run();
    }
}
