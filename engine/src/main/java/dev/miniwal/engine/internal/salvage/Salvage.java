package dev.miniwal.engine.internal.salvage;

import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.checkpointer.spi.ControlData.Cut;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Instruments;
import dev.miniwal.recovery.spi.Survey;
import dev.miniwal.recovery.spi.TailRepair;
import dev.miniwal.wal.host.Scheduler;
import dev.miniwal.wal.spi.commit.TransactionIds;
import dev.miniwal.wal.spi.format.LogIdentity;
import dev.miniwal.wal.spi.format.RecordHeader;
import dev.miniwal.wal.spi.segment.SegmentDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * Gives up the log from its first damaged record on. The caller holds the directory's lock.
 *
 * <p>The log goes on in a segment beyond all that is given up. Saved state may bear LSNs from the lost stretch, and
 * would take new records at the same positions for ones that it already holds.
 */
public final class Salvage {
    /** Transactions whose records are unreadable may have left their ids in saved state. Each took this much log. */
    private static final long LEAST_BYTES_OF_A_TRANSACTION = RecordHeader.SIZE;

    private final Scheduler scheduler;
    private final Instruments instruments;
    private final Disk disk;
    private final DataFiles files;
    private final ControlFile control;
    private final LogIdentity identity;

    public Salvage(Disk disk, Scheduler scheduler, Instruments instruments, DataFiles files, ControlFile control) {
        this.scheduler = scheduler;
        this.instruments = instruments;
        this.disk = disk;
        this.files = files;
        this.control = control;
        this.identity = control.data().identity();
    }

    /** The segments that a cut would change or remove. */
    public List<Long> affectedSegments(Survey survey) {
        SortedSet<Long> affected = new TreeSet<>(survey.tail().segments());
        affected.addAll(survey.foreignSegments());
        affected.add(identity.layout().segmentOf(survey.end().goodUpToLsn()));
        affected.add(identity.layout().segmentOf(survey.end().failedAtLsn()));
        affected.retainAll(identity.segmentsAmong(disk.list(files.wal())));
        return List.copyOf(affected);
    }

    public Path keepingPlace(long cutLsn) {
        return files.salvaged().resolve(String.format(Locale.ROOT, "%016X", cutLsn));
    }

    /** Keep copies, record the cut in the control file, and only then touch the log. */
    public void cut(Survey survey) {
        long cutLsn = survey.end().goodUpToLsn();
        List<Long> affected = affectedSegments(survey);
        keepCopies(affected, keepingPlace(cutLsn));
        long highestXid = TransactionIds.widen(survey.tail().highestXid(), survey.nextXid());
        long resumeLsn = resumeLsn(survey, affected);
        long nextXid = Math.max(survey.nextXid(), highestXid) + (resumeLsn - cutLsn) / LEAST_BYTES_OF_A_TRANSACTION;
        SlotTable.read(disk, scheduler, files.slots()).loseBelow(Long.MAX_VALUE, "a salvage has left a gap in the log");
        // A crash before this leaves the log as it was. After it, recovery ignores what is past the cut, there or not.
        control.write(control.data().withCut(new Cut(cutLsn, resumeLsn), nextXid));
        finish();
    }

    /** Clears what lies past a recorded cut. It can be repeated. */
    public void finish() {
        long cutLsn = control.data().cut().atLsn();
        long cutSegment = identity.layout().segmentOf(cutLsn);
        SegmentDirectory directory =
                new SegmentDirectory(disk, scheduler, instruments, files.wal(), identity, cutSegment);
        List<Long> kept = identity.segmentsAmong(disk.list(keepingPlace(cutLsn)));
        // If nothing that recovery needs lies before the cut in its segment, that file goes too. It may be foreign.
        boolean wholly = cutLsn == control.data().redoLsn() || identity.layout().offsetInSegment(cutLsn) == 0;
        kept.stream()
                .filter(segment -> segment > cutSegment || wholly)
                .map(identity::fileName)
                .forEach(directory::remove);
        directory.sync();
        TailRepair repair = new TailRepair(disk, instruments, directory);
        repair.rewriteBefore(cutLsn);
        repair.clearFrom(cutLsn, List.of());
    }

    private long resumeLsn(Survey survey, List<Long> affected) {
        long highestLsn = LongStream.of(
                        survey.end().failedAtLsn(),
                        survey.provedLsn(),
                        affected.isEmpty() ? 0 : identity.layout().segmentStart(affected.get(affected.size() - 1)))
                .max()
                .orElseThrow();
        return identity.layout().segmentCeiling(highestLsn + 1);
    }

    private void keepCopies(List<Long> segments, Path place) {
        disk.createDirectories(place);
        for (long segment : segments) {
            copy(files.wal().resolve(identity.fileName(segment)), place);
        }
        copy(files.control(), place);
        disk.syncDirectory(files.salvaged());
        disk.syncDirectory(files.root());
    }

    private void copy(Path source, Path place) {
        disk.copy(source, place.resolve(source.getFileName()));
    }
}
