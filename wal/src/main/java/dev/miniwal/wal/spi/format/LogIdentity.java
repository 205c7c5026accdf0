package dev.miniwal.wal.spi.format;

import java.util.List;

/**
 * What every segment of one log has in common, and so what tells it from any other.
 *
 * <p>PostgreSQL spreads these over {@code pg_control} and {@code XLogReaderState}.
 *
 * @param magic the page magic, which names the release of PostgreSQL
 */
public record LogIdentity(int magic, long systemId, int timeline, LogLayout layout) {
    /** A log of ours, which is in the format of PostgreSQL 18. */
    public LogIdentity(long systemId, int timeline, LogLayout layout) {
        this(PageHeader.MAGIC_18, systemId, timeline, layout);
    }

    public LogIdentity onTimeline(int other) {
        return new LogIdentity(magic, systemId, other, layout);
    }

    public String fileName(long segment) {
        return layout.fileName(timeline, segment);
    }

    /** The name of the file that holds a position. */
    public String fileNameAt(long lsn) {
        return fileName(layout.segmentOf(lsn));
    }

    /** The segments of this timeline among the names of a directory, in the order given. */
    public List<Long> segmentsAmong(List<String> fileNames) {
        return fileNames.stream()
                .filter(name -> LogLayout.isSegmentName(name) && name.equals(fileName(layout.segmentOf(name))))
                .map(layout::segmentOf)
                .toList();
    }
}
