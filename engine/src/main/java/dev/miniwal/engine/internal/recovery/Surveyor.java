package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.LogReader;
import dev.miniwal.wal.internal.read.PageCursor;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes a {@link Survey}: reads to the end of the log, and then asks every witness whether it should be longer. */
final class Surveyor {
    private final SegmentSource source;
    private final Path walDirectory;
    private final ControlData control;
    private final LogIdentity log;
    private final LogReader reader;

    private final List<Witness> witnesses = new ArrayList<>();

    private long records;
    private long nextXid;

    Surveyor(Host host, SegmentSource source, Path walDirectory, ControlData control, List<Witness> others) {
        this.source = source;
        this.walDirectory = walDirectory;
        this.control = control;
        this.log = control.log();
        this.reader = new LogReader(source, log, host::upholds);

        this.witnesses.add(new Witness("the control file", control.recorded().endLsn()));
        this.witnesses.addAll(others);
        this.nextXid = control.checkpoint().nextXid();
    }

    Survey survey(Consumer<LogRecord> visitor) {
        if (control.cut().isPending()) {
            return surveyUpToCut(visitor);
        }
        long redoSegment = log.layout().segmentOf(control.redoLsn());
        List<Long> segments = log.segmentsAmong(source.fileNames()).stream()
                .filter(segment -> segment >= redoSegment)
                .toList();
        List<Long> foreign = segments.stream().filter(this::isForeign).toList();
        // The reader checks the segments that it enters at their first page, and it starts in the middle of this one.
        LogEnd end = read(foreign.contains(redoSegment) ? control.redoLsn() : Long.MAX_VALUE, visitor);
        boolean shutDown =
                control.shutDown() && end.failedAtLsn() == control.recorded().endLsn();
        List<Long> ours =
                segments.stream().filter(segment -> !foreign.contains(segment)).toList();
        Remains remains = shutDown ? Remains.NONE : new WitnessSearch(source, log, ours, end.goodUpToLsn()).run();
        witnesses.add(1, new Witness("the COMMIT at " + Lsn.format(remains.witnessAtLsn()), remains.witnessLsn()));
        Optional<DamagedLogException> damage =
                foreignSegment(foreign).or(() -> witnessPast(end)).or(() -> shortSegment(end));
        return new Survey(end, records, nextXid, shutDown, remains, foreign, provedLsn(end), damage);
    }

    private Survey surveyUpToCut(Consumer<LogRecord> visitor) {
        long cutLsn = control.cut().atLsn();
        LogEnd end = read(cutLsn, visitor);
        Optional<DamagedLogException> damage = end.goodUpToLsn() < cutLsn
                ? Optional.of(damage(end, "a salvage read the log up to " + Lsn.format(cutLsn)))
                : Optional.empty();
        return new Survey(end, records, nextXid, false, Remains.NONE, List.of(), provedLsn(end), damage);
    }

    private LogEnd read(long limitLsn, Consumer<LogRecord> visitor) {
        long lastRecordLsn = 0;
        reader.seek(control.redoLsn());
        while (reader.goodUpToLsn() < limitLsn) {
            LogRecord record = reader.next();
            if (record == null) {
                return reader.end();
            }
            records++;
            lastRecordLsn = record.start().value();
            nextXid = Math.max(nextXid, TransactionIds.widen(record.xid(), nextXid) + 1);
            visitor.accept(record);
        }
        return new LogEnd(lastRecordLsn, limitLsn, limitLsn, 0, "the log is cut here");
    }

    private boolean isForeign(long segment) {
        return PageCursor.identify(source, log.fileName(segment))
                .filter(found -> found.systemId() != log.systemId())
                .isPresent();
    }

    private long provedLsn(LogEnd end) {
        return witnesses.stream()
                .filter(witness -> witness.contradicts(end))
                .mapToLong(Witness::flushedLsn)
                .max()
                .orElse(end.goodUpToLsn());
    }

    private Optional<DamagedLogException> foreignSegment(List<Long> foreign) {
        return foreign.stream()
                .findFirst()
                .map(log.layout()::segmentStart)
                .map(startLsn -> damage(
                        startLsn,
                        startLsn,
                        "the segment belongs to another database: its system id is not " + log.systemId()));
    }

    /** A power cut tears only what was not flushed. So the log is damaged if anything says that more was. */
    private Optional<DamagedLogException> witnessPast(LogEnd end) {
        return witnesses.stream()
                .filter(witness -> witness.contradicts(end))
                .findFirst()
                .map(witness -> damage(
                        end,
                        witness.name() + " proves that the log was flushed up to " + Lsn.format(witness.flushedLsn())));
    }

    /** A segment has its whole size before it gets its name, so this needs no witness. */
    private Optional<DamagedLogException> shortSegment(LogEnd end) {
        int lastByte = log.layout().segmentSize() - 1;
        boolean isShort = source.read(log.fileNameAt(end.failedAtLsn()), lastByte, ByteBuffer.allocate(1)) == 0;
        return isShort
                ? Optional.of(damage(end, "no crash leaves a segment too short, as this one is"))
                : Optional.empty();
    }

    private DamagedLogException damage(LogEnd end, String proof) {
        return damage(log.layout().recordStart(end.goodUpToLsn()), end.failedAtLsn(), end.reason() + ", yet " + proof);
    }

    private DamagedLogException damage(long recordLsn, long failedAtLsn, String cause) {
        String segment = log.fileNameAt(failedAtLsn);
        String begun = segment.equals(log.fileNameAt(recordLsn))
                ? ""
                : " (the record begins in " + log.fileNameAt(recordLsn) + ")";
        return new DamagedLogException(
                "the log is damaged at " + Lsn.format(recordLsn) + " in \"" + walDirectory.resolve(segment) + "\""
                        + begun + ": " + cause,
                segment,
                new Lsn(recordLsn));
    }
}
