package dev.miniwal.engine;

import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a running engine's flushed log, lazily. */
final class RecordStream {
    private final LogReader reader;
    private final LogIdentity identity;
    private final long toLsn;

    private RecordStream(LogReader reader, LogIdentity identity, long toLsn) {
        this.reader = reader;
        this.identity = identity;
        this.toLsn = toLsn;
    }

    static Stream<LogRecord> of(RunningEngine engine, long fromLsn, long toLsn) {
        if (Long.compareUnsigned(fromLsn, toLsn) >= 0) {
            return Stream.empty();
        }
        SegmentSource source = new DirectorySource(
                engine.host().disk(), engine.directory().files().wal());
        LogIdentity identity = engine.role().segments().identity();
        LogReader reader = new LogReader(source, identity);
        RecordStream records = new RecordStream(reader, identity, toLsn);
        try {
            reader.seekFirstRecordFrom(fromLsn);
            return Stream.iterate(records.next(), Optional::isPresent, previous -> records.next())
                    .map(Optional::orElseThrow)
                    .onClose(source::close);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
    }

    private Optional<LogRecord> next() {
        if (identity.layout().recordStart(reader.goodUpToLsn()) >= toLsn) {
            return Optional.empty();
        }
        LogRecord record = reader.next();
        // A long record may be flushed only in part, and then it fails beyond the limit.
        if (record == null && reader.end().failedAtLsn() < toLsn) {
            LogEnd end = reader.end();
            throw new WalException("could not read the log at " + Lsn.format(end.failedAtLsn()) + " in "
                    + identity.fileNameAt(end.failedAtLsn()) + ": " + end.reason());
        }
        return Optional.ofNullable(record).filter(whole -> whole.end().value() <= toLsn);
    }
}
