package dev.miniwal.engine;

import static java.util.Objects.requireNonNull;

import dev.miniwal.archive.spi.restore.ArchiveRecovery;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.engine.internal.directory.DirectoryLock;
import dev.miniwal.engine.internal.machine.SnapshotFile;
import dev.miniwal.engine.internal.machine.StateMachine;
import dev.miniwal.engine.internal.salvage.LogSources;
import dev.miniwal.engine.internal.salvage.Salvage;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.recovery.spi.Survey;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.host.Environment;
import dev.miniwal.wal.spi.read.DirectorySource;
import dev.miniwal.wal.spi.read.LogEnd;
import dev.miniwal.wal.spi.read.LogReader;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A data directory as seen from outside any engine. Every call throws {@link WalException} if the path is not one.
 * Safe for any thread.
 */
public final class DataDirectory {
    /**
     * The log that a recovery would replay.
     *
     * @param shutDown whether the engine stopped cleanly, so that there is nothing to replay
     * @param endReason the check that failed at {@code end}; one does at the end of every log
     */
    public record LogReport(Lsn redo, Lsn end, long records, boolean shutDown, String endReason) {}

    /**
     * What a salvage gives up.
     *
     * @param damage why the log is refused
     * @param cutAt the end of the last record that is kept
     * @param lostCommits the intact COMMITs past the cut; those within the damage cannot be counted
     * @param segments the files that are cut short or removed
     * @param keptIn where they are copied first
     */
    public record Loss(String damage, Lsn cutAt, long lostCommits, List<String> segments, Path keptIn) {}

    private final DataFiles files;

    private DataDirectory(Path path) {
        this.files = new DataFiles(path);
    }

    /** Names a directory, and reads nothing yet. */
    public static DataDirectory at(Path path) {
        return new DataDirectory(path);
    }

    /** What the control file says. An engine may be running. */
    public ControlInfo control() {
        return ControlInfo.of(
                files.readControl(new Host(Environment.system()).disk()).data());
    }

    /**
     * Reads the log as recovery would, and changes nothing. An engine may be running.
     *
     * @param progress sees each record, and may see it again if an engine is running
     * @throws DamagedLogException if a recovery would refuse the log
     */
    public LogReport verify(Consumer<LogRecord> progress) {
        Host host = new Host(Environment.system());
        requireOwnLog(host.disk());
        requireReadableFiles(host);
        // A running engine outruns any reader: it adds witnesses past the end just seen, and recycles segments. Real
        // damage is what stays in the same place, under the same control data, from one reading to the next.
        Optional<Lsn> earlierDamage = Optional.empty();
        while (true) {
            ControlData control = files.readControl(host.disk()).data();
            Survey survey = LogSources.of(host, files, control).survey(progress);
            Optional<Lsn> damage = survey.damage().map(DamagedLogException::lsn);
            boolean settled = control.equals(files.readControl(host.disk()).data());
            if (damage.isEmpty() || (settled && hasGrownPast(host, control, survey))) {
                LogEnd end = survey.end();
                return new LogReport(
                        new Lsn(control.redoLsn()),
                        new Lsn(end.goodUpToLsn()),
                        survey.records(),
                        survey.shutDown(),
                        end.reason());
            }
            if (settled && damage.equals(earlierDamage)) {
                throw survey.damage().orElseThrow();
            }
            earlierDamage = damage;
        }
    }

    /** The engine's other files, for which a start would refuse the directory too. */
    private void requireReadableFiles(Host host) {
        SlotTable.read(host.disk(), host.scheduler(), files.slots());
        if (files.wasSavedBy(host.disk(), StateMachine.NAME)) {
            SnapshotFile.require(host.disk(), files.snapshot());
        }
    }

    /** Whether the record that could not be read is there now. */
    private boolean hasGrownPast(Host host, ControlData control, Survey survey) {
        try (SegmentSource source = new DirectorySource(host.disk(), files.wal())) {
            LogReader reader = new LogReader(source, control.identity());
            reader.seek(survey.end().goodUpToLsn());
            LogRecord record = reader.next();
            return record != null
                    && record.previous().value() == survey.end().lastRecordLsn()
                    && survey.foreignSegments().isEmpty();
        }
    }

    /**
     * What {@link #salvage} would give up, or nothing if the log is not damaged. It changes nothing.
     *
     * @param progress sees each record before the damage
     */
    public Optional<Loss> previewSalvage(Consumer<LogRecord> progress) {
        return salvage(false, progress);
    }

    /**
     * Cuts a damaged log at its last good record, so that an engine can open it. Acknowledged commits past the cut are
     * lost, and state that was saved ahead of the cut may hold part of them. If it is interrupted, call it again.
     *
     * @param progress sees each record before the damage
     * @return what was given up, or nothing if the log is not damaged
     */
    public Optional<Loss> salvage(Consumer<LogRecord> progress) {
        return salvage(true, progress);
    }

    private Optional<Loss> salvage(boolean cut, Consumer<LogRecord> progress) {
        Host host = new Host(Environment.system());
        // Before the lock, whose file must not be left in someone else's directory.
        requireOwnLog(host.disk());
        DirectoryLock lock = DirectoryLock.acquire(host.disk(), files);
        try (lock) {
            ControlFile control = files.readControl(host.disk());
            Survey survey = LogSources.of(host, files, control.data()).survey(progress);
            Salvage salvage = new Salvage(host.disk(), host.scheduler(), host.instruments(), files, control);
            long cutLsn = survey.end().goodUpToLsn();
            Optional<Loss> loss = survey.damage()
                    .map(damage -> new Loss(
                            requireNonNull(damage.getMessage()),
                            new Lsn(cutLsn),
                            survey.tail().commits(),
                            salvage.affectedSegments(survey).stream()
                                    .map(control.data().identity()::fileName)
                                    .toList(),
                            salvage.keepingPlace(cutLsn)));
            if (cut && loss.isPresent()) {
                salvage.cut(survey);
            } else if (cut && control.data().cut().isPending()) {
                salvage.finish();
            }
            return loss;
        }
    }

    private void requireOwnLog(Disk disk) {
        if (ArchiveRecovery.isCalledFor(
                disk, files.forRestores(), files.readControl(disk).data())) {
            throw new WalException("\"" + files.root()
                    + "\" is a backup or a standby, so its log is in an archive; recovery checks that as it reads it");
        }
    }
}
