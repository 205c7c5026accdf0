package dev.miniwal.recovery.spi;

import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.LogLayout;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.PageCursor;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The log in a directory's own {@code pg_wal}, and the first reading of it.
 *
 * <p>Every log ends in a record that cannot be read. After a crash that is a <b>torn tail</b>: the last write reached
 * the disk only in part, and nobody was promised it. But <b>damage</b> to older log looks just the same, and ending
 * there would silently drop commits. So this reads to the end, and then asks every {@link Witness} whether the log
 * should be longer.
 *
 * <p>PostgreSQL's {@code ReadRecord} takes any bad record for the end of the log, and asks nobody.
 */
public final class LocalLog implements RecordSource {
    /** What one reading came to. */
    private record Reading(LogEnd end, long records, long nextXid) {}

    private final Disk disk;
    private final Instruments instruments;
    private final Path directory;
    private final ControlData control;
    private final LogIdentity identity;
    private final LogLayout layout;
    private final List<Witness> others;

    /** {@code others} are gathered beforehand, in case an engine is running: what they speak of was in the log by then. */
    public LocalLog(Disk disk, Instruments instruments, Path directory, ControlData control, List<Witness> others) {
        this.disk = disk;
        this.instruments = instruments;
        this.directory = directory;
        this.control = control;
        this.identity = control.identity();
        this.layout = identity.layout();
        this.others = others;
    }

    @Override
    public SegmentSource open() {
        return new DirectorySource(disk, directory);
    }

    @Override
    public Survey survey(Consumer<LogRecord> visitor) {
        try (SegmentSource source = open()) {
            long redoSegment = layout.segmentOf(control.redoLsn());
            List<Long> segments = new ArrayList<>(identity.segmentsAmong(source.fileNames()));
            segments.removeIf(segment -> segment < redoSegment);
            List<Long> foreign = segments.stream()
                    .filter(segment -> isForeign(source, segment))
                    .toList();
            segments.removeAll(foreign);

            // The reader checks the segments that it enters at their first page, and it starts in the middle of this
            // one.
            Reading reading = read(source, foreign.contains(redoSegment) ? control.redoLsn() : Long.MAX_VALUE, visitor);
            LogEnd end = reading.end();
            boolean shutDown = control.shutDown()
                    && end.failedAtLsn() == control.recorded().endLsn();
            TailScan tail =
                    shutDown ? TailScan.NONE : new WitnessSearch(source, identity, segments, end.goodUpToLsn()).run();

            List<Witness> against =
                    witnesses(tail).filter(witness -> witness.contradicts(end)).toList();
            Optional<DamagedLogException> damage = foreign.stream()
                    .findFirst()
                    .map(this::foreignSegment)
                    .or(() -> against.stream().findFirst().map(witness -> damage(end, witness.proof())))
                    .or(() -> shortSegment(source, end));
            long provedLsn =
                    against.stream().mapToLong(Witness::flushedLsn).max().orElse(end.goodUpToLsn());
            return new Survey(
                    end, end, reading.records(), reading.nextXid(), shutDown, tail, foreign, provedLsn, damage);
        }
    }

    /** Reads only as far as a witness says, and has the log go on at a later position. What lies between is ignored. */
    public Survey surveyUpTo(Witness limit, long resumeLsn, Consumer<LogRecord> visitor) {
        try (SegmentSource source = open()) {
            Reading reading = read(source, limit.flushedLsn(), visitor);
            LogEnd end = reading.end();
            LogEnd resumeAt = new LogEnd(end.lastRecordLsn(), resumeLsn, resumeLsn, 0, end.reason());
            Optional<DamagedLogException> damage = Optional.of(limit)
                    .filter(witness -> witness.contradicts(end))
                    .map(witness -> damage(end, witness.proof()));
            return new Survey(
                    end,
                    resumeAt,
                    reading.records(),
                    reading.nextXid(),
                    false,
                    TailScan.NONE,
                    List.of(),
                    resumeLsn,
                    damage);
        }
    }

    private Reading read(SegmentSource source, long limitLsn, Consumer<LogRecord> visitor) {
        LogReader reader = new LogReader(source, identity, instruments::upholds);
        long records = 0;
        long nextXid = control.checkpoint().nextXid();
        long lastRecordLsn = 0;
        reader.seek(control.redoLsn());
        while (reader.goodUpToLsn() < limitLsn) {
            LogRecord record = reader.next();
            if (record == null) {
                return new Reading(reader.end(), records, nextXid);
            }
            records++;
            lastRecordLsn = record.start().value();
            nextXid = Math.max(nextXid, TransactionIds.widen(record.xid(), nextXid) + 1);
            visitor.accept(record);
        }
        return new Reading(new LogEnd(lastRecordLsn, limitLsn, limitLsn, 0, "the log is cut here"), records, nextXid);
    }

    private Stream<Witness> witnesses(TailScan tail) {
        Witness checkpoint = new Witness("the control file", control.recorded().endLsn());
        Witness commit = new Witness("the COMMIT at " + Lsn.format(tail.witnessAtLsn()), tail.witnessLsn());
        return Stream.concat(Stream.of(checkpoint, commit), others.stream());
    }

    private boolean isForeign(SegmentSource source, long segment) {
        return PageCursor.identify(source, identity.fileName(segment))
                .filter(found -> found.systemId() != identity.systemId())
                .isPresent();
    }

    private DamagedLogException foreignSegment(long segment) {
        long startLsn = layout.segmentStart(segment);
        return damage(
                startLsn,
                startLsn,
                "the segment belongs to another database: its system id is not " + identity.systemId());
    }

    /** A segment has its whole size before it gets its name, so this needs no witness. */
    private Optional<DamagedLogException> shortSegment(SegmentSource source, LogEnd end) {
        int lastByte = layout.segmentSize() - 1;
        boolean isShort = source.read(identity.fileNameAt(end.failedAtLsn()), lastByte, ByteBuffer.allocate(1)) == 0;
        return isShort
                ? Optional.of(damage(end, "no crash leaves a segment too short, as this one is"))
                : Optional.empty();
    }

    private DamagedLogException damage(LogEnd end, String proof) {
        return damage(layout.recordStart(end.goodUpToLsn()), end.failedAtLsn(), end.reason() + ", yet " + proof);
    }

    private DamagedLogException damage(long recordLsn, long failedAtLsn, String cause) {
        String segment = identity.fileNameAt(failedAtLsn);
        String first = identity.fileNameAt(recordLsn);
        String begun = segment.equals(first) ? "" : " (the record begins in " + first + ")";
        return new DamagedLogException(
                "the log is damaged at " + Lsn.format(recordLsn) + " in \"" + directory.resolve(segment) + "\"" + begun
                        + ": " + cause,
                segment,
                new Lsn(recordLsn));
    }
}
