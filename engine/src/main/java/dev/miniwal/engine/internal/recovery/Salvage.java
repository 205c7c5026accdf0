package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.ControlData.Cut;
import dev.miniwal.checkpointer.internal.ControlFile;
import dev.miniwal.checkpointer.internal.slot.SlotTable;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.internal.format.LogIdentity;
import dev.miniwal.wal.internal.format.RecordHeader;
import dev.miniwal.wal.internal.segment.SegmentDirectory;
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

    private final Host host;
    private final Disk disk;
    private final DataFiles files;
    private final ControlFile control;
    private final LogIdentity log;

    public Salvage(Host host, DataFiles files, ControlFile control) {
        this.host = host;
        this.disk = host.disk();
        this.files = files;
        this.control = control;
        this.log = control.data().log();
    }

    /** The segments that a cut would change or remove. */
    public List<Long> affectedSegments(Survey survey) {
        SortedSet<Long> affected = new TreeSet<>(survey.remains().segments());
        affected.addAll(survey.foreignSegments());
        affected.add(log.layout().segmentOf(survey.end().goodUpToLsn()));
        affected.add(log.layout().segmentOf(survey.end().failedAtLsn()));
        affected.retainAll(log.segmentsAmong(disk.list(files.wal())));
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
        long highestXid = TransactionIds.widen(survey.remains().highestXid(), survey.nextXid());
        long resumeLsn = resumeLsn(survey, affected);
        long nextXid = Math.max(survey.nextXid(), highestXid) + (resumeLsn - cutLsn) / LEAST_BYTES_OF_A_TRANSACTION;
        SlotTable.read(host, files.slots()).loseBelow(Long.MAX_VALUE, "a salvage has left a gap in the log");
        // A crash before this leaves the log as it was. After it, recovery ignores what is past the cut, there or not.
        control.write(control.data().withCut(new Cut(cutLsn, resumeLsn), nextXid));
        finish();
    }

    /** Clears what lies past a recorded cut. It can be repeated. */
    public void finish() {
        long cutLsn = control.data().cut().atLsn();
        long cutSegment = log.layout().segmentOf(cutLsn);
        SegmentDirectory directory = new SegmentDirectory(host, files.wal(), log, cutSegment);
        List<Long> kept = log.segmentsAmong(disk.list(keepingPlace(cutLsn)));
        // If nothing that recovery needs lies before the cut in its segment, that file goes too. It may be foreign.
        boolean wholly = cutLsn == control.data().redoLsn() || log.layout().offsetInSegment(cutLsn) == 0;
        kept.stream()
                .filter(segment -> segment > cutSegment || wholly)
                .map(log::fileName)
                .forEach(directory::remove);
        directory.sync();
        TailRepair repair = new TailRepair(host, directory);
        repair.rewriteBefore(cutLsn);
        repair.clearFrom(cutLsn, List.of());
    }

    private long resumeLsn(Survey survey, List<Long> affected) {
        ControlData data = control.data();
        long highestLsn = LongStream.of(
                        survey.end().failedAtLsn(),
                        survey.provedLsn(),
                        data.cut().resumeLsn(),
                        affected.isEmpty() ? 0 : log.layout().segmentStart(affected.get(affected.size() - 1)))
                .max()
                .orElseThrow();
        return log.layout().segmentCeiling(highestLsn + 1);
    }

    private void keepCopies(List<Long> segments, Path place) {
        disk.createDirectories(place);
        for (long segment : segments) {
            copy(files.wal().resolve(log.fileName(segment)), place);
        }
        copy(files.control(), place);
        disk.syncDirectory(files.salvaged());
        disk.syncDirectory(files.root());
    }

    private void copy(Path source, Path place) {
        disk.copy(source, place.resolve(source.getFileName()));
    }
}
