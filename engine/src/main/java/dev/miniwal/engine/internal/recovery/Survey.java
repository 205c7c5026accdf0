package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.internal.read.DirectorySource;
import dev.miniwal.wal.internal.read.LogEnd;
import dev.miniwal.wal.internal.read.SegmentSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The first reading of the log, from the redo point to wherever it can be read. It changes nothing.
 *
 * @param nextXid an id above that of every transaction seen
 * @param foreignSegments files, from the redo point's on, that belong to some other log
 * @param provedLsn how far the log is known to have gone: to its end, or further if a witness says so
 * @param damage set if the log is proved to have gone on past its end, or has a foreign segment in its way
 */
public record Survey(
        LogEnd end,
        long records,
        long nextXid,
        boolean shutDown,
        Remains remains,
        List<Long> foreignSegments,
        long provedLsn,
        Optional<DamagedLogException> damage) {

    /**
     * Reads a directory's log.
     *
     * @param witnesses gathered beforehand, in case an engine is running: what they speak of was in the log by then
     * @param visitor sees each record
     */
    public static Survey of(
            Host host, Path wal, ControlData control, List<Witness> witnesses, Consumer<LogRecord> visitor) {
        try (SegmentSource source = new DirectorySource(host.disk(), wal)) {
            return new Surveyor(host, source, wal, control, witnesses).survey(visitor);
        }
    }

    public Survey requireUndamaged() {
        if (damage.isPresent()) {
            throw damage.get();
        }
        return this;
    }
}
