package dev.miniwal.cli.internal.dump;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.engine.DataDirectory;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.PageCursor;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records of a range. Where the reader stops short, it tells apart what {@code pg_waldump} reports alike: the end
 * of the log, a log that is still growing, a segment recycled under the reader, and damage.
 */
final class LogWalk {
    private final Range range;
    private final SegmentSource source;
    private final LogIdentity identity;
    private final Consumer<String> notes;
    private final LogReader reader;
    private final long endLsn;

    /** The end of the last file that was there at the start. A busy engine could be chased for ever. */
    private final long horizonLsn;

    LogWalk(Range range, SegmentSource source, LogIdentity identity, Consumer<String> notes) {
        this.range = range;
        this.source = source;
        this.identity = identity;
        this.notes = notes;
        long startLsn = range.startLsn(source, identity);
        endLsn = range.endLsn(identity.layout());
        if (endLsn < startLsn) {
            throw new Refusal("the range ends at " + Lsn.format(endLsn) + ", before its start " + Lsn.format(startLsn));
        }
        long lastSegment = segments().stream().max(Long::compare).orElse(0L);
        horizonLsn = identity.layout().segmentStart(lastSegment + 1);
        reader = new LogReader(source, identity);
        reader.seekFirstRecordFrom(startLsn);
    }

    /** Null at the end of the range or of the log. */
    @Nullable
    LogRecord next() {
        LogRecord record = reader.next();
        while (record == null && getsPast(reader.end())) {
            record = reader.next();
        }
        if (record != null && record.start().value() >= horizonLsn) {
            noteGrowth(record.start().value());
            return null;
        }
        return record == null || record.end().value() > endLsn ? null : record;
    }

    /** Explains a stop, or throws. Returns true if it has moved the reader to where the log goes on. */
    private boolean getsPast(LogEnd stop) {
        if (identity.layout().recordStart(stop.failedAtLsn()) >= endLsn) {
            return false;
        }
        Optional<DataDirectory> owner = range.owner();
        Optional<Long> laterLsn = owner.map(
                        data -> data.verify(record -> {}).redo().value())
                .filter(redoLsn -> redoLsn > stop.failedAtLsn())
                .or(() -> laterSegmentStart(stop));
        // Look again only now. If a live engine wrote the later log, it has written this record too.
        if (reader.next() != null) {
            noteGrowth(stop.goodUpToLsn());
            return false;
        }
        String place = Lsn.format(stop.goodUpToLsn()) + " (" + identity.fileNameAt(stop.failedAtLsn()) + ": "
                + stop.reason() + ")";
        if (laterLsn.isEmpty() && range.end == null && (stop.lastRecordLsn() != 0 || !range.hasStart())) {
            notes.accept("The log ends at " + place + ".");
            return false;
        }
        if (laterLsn.isPresent() && owner.isPresent() && !range.hasStart() && lostASegment(stop)) {
            notes.accept("The log at " + Lsn.format(stop.goodUpToLsn()) + " was recycled; going on at "
                    + Lsn.format(laterLsn.get()) + ".");
            reader.seekFirstRecordFrom(laterLsn.get());
            return laterLsn.get() < horizonLsn;
        }
        throw new Refusal("no record can be read at " + place
                + laterLsn.map(lsn -> "; the log goes on at " + Lsn.format(lsn)).orElse(""));
    }

    /** The record that failed may span two segments, and either can have gone since the first look. */
    private boolean lostASegment(LogEnd stop) {
        LogLayout layout = identity.layout();
        return !segments()
                .containsAll(List.of(layout.segmentOf(stop.goodUpToLsn()), layout.segmentOf(stop.failedAtLsn())));
    }

    private void noteGrowth(long lsn) {
        notes.accept("Stopped at " + Lsn.format(lsn) + "; the log is still being written.");
    }

    /** A segment is finished before the next is begun, so one that has been begun shows that the log goes on. */
    private Optional<Long> laterSegmentStart(LogEnd stop) {
        LogLayout layout = identity.layout();
        PageCursor pages = new PageCursor(source, identity, true);
        return segments().stream()
                .map(layout::segmentStart)
                .filter(lsn -> lsn > stop.failedAtLsn() && pages.tryMoveTo(lsn))
                .findFirst();
    }

    private List<Long> segments() {
        return identity.segmentsAmong(source.fileNames());
    }
}
