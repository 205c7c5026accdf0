package dev.miniwal.engine.spi.standby;

import dev.miniwal.archive.spi.restore.BaseBackup;
import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.archive.spi.timeline.TimelineHistory;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.wal.RecoveryInProgressException;
import dev.miniwal.wal.spi.format.LogIdentity;
import java.util.Optional;

/** An engine's log, as whoever sends it elsewhere sees it. Safe for any thread, once the engine is open. */
public interface ShippedLog {
    /** How far the log is durable, and along which timelines. A standby's may name some that it has yet to reach. */
    record Position(TimelineHistory history, long lsn) {
        public int timeline() {
            return history.timelineAt(lsn);
        }
    }

    DataFiles files();

    Settings settings();

    LogIdentity identity();

    Position flushed();

    /** Whether the engine is a primary, on that timeline. */
    boolean isWritingOn(int timeline);

    /** How far it is in the files, durable or not. */
    long writtenLsn();

    /** Returns when the log is flushed past a position, when it may have forked, or at the timeout. */
    void awaitFlushPast(long lsn, long timeoutNanos);

    SlotTable slots();

    /** A slot that keeps the log from the latest redo point on. */
    Slot reserved(String name);

    /** Throws {@link RecoveryInProgressException} on a standby. */
    BaseBackup backup();

    /** Empty unless the engine opened in recovery. */
    Optional<ReplayControl> replay();
}
