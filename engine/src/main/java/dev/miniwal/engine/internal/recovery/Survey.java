package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.engine.internal.directory.DataFiles;
import dev.miniwal.engine.internal.machine.SnapshotFile;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.internal.read.DirectorySource;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The first reading of the log, from the redo point to wherever it can be read. It changes nothing.
 *
 * @param nextXid an id above that of every transaction seen
 * @param foreignSegments files, from the redo point's on, that belong to some other log
 * @param damage set if the log is proved to have gone on past its end, or has a foreign segment in its way
 */
public record Survey(
        LogEnd end,
        long records,
        long nextXid,
        boolean shutDown,
        Remains remains,
        List<Long> foreignSegments,
        Optional<DamagedLogException> damage) {

    /**
     * Reads a directory's log.
     *
     * @param visitor sees each record
     */
    public static Survey of(Host host, DataFiles files, ControlData control, Consumer<LogRecord> visitor) {
        // Read first, in case an engine is running: whatever the snapshot holds was in the log before it was saved.
        long savedLsn = SnapshotFile.lsnIn(host.disk(), files.snapshot());
        try (SegmentSource source = new DirectorySource(host.disk(), files.wal())) {
            return new Surveyor(host, source, files.wal(), control, savedLsn).survey(visitor);
        }
    }

    public Survey requireUndamaged() {
        if (damage.isPresent()) {
            throw damage.get();
        }
        return this;
    }
}
