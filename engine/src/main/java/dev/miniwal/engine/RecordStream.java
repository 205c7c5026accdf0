package dev.miniwal.engine;

import dev.miniwal.engine.internal.run.RunningEngine;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.read.DirectorySource;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.LogReader;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a running engine's flushed log, lazily. */
final class RecordStream {
    private final LogReader reader;
    private final LogIdentity log;
    private final long toLsn;

    private RecordStream(LogReader reader, LogIdentity log, long toLsn) {
        this.reader = reader;
        this.log = log;
        this.toLsn = toLsn;
    }

    static Stream<LogRecord> of(RunningEngine engine, long fromLsn, long toLsn) {
        if (Long.compareUnsigned(fromLsn, toLsn) >= 0) {
            return Stream.empty();
        }
        SegmentSource source = new DirectorySource(
                engine.parts().host().disk(), engine.parts().files().wal());
        LogIdentity log = engine.role().directory().log();
        LogReader reader = new LogReader(source, log);
        RecordStream records = new RecordStream(reader, log, toLsn);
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
        if (log.layout().recordStart(reader.goodUpToLsn()) >= toLsn) {
            return Optional.empty();
        }
        LogRecord record = reader.next();
        // A long record may be flushed only in part, and then it fails beyond the limit.
        if (record == null && reader.end().failedAtLsn() < toLsn) {
            LogEnd end = reader.end();
            throw new WalException("could not read the log at " + Lsn.format(end.failedAtLsn()) + " in "
                    + log.fileNameAt(end.failedAtLsn()) + ": " + end.reason());
        }
        return Optional.ofNullable(record).filter(whole -> whole.end().value() <= toLsn);
    }
}
