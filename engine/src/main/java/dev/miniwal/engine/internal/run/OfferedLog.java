package dev.miniwal.engine.internal.run;

import dev.miniwal.archive.spi.restore.BaseBackup;
import dev.miniwal.archive.spi.slot.Slot;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.spi.standby.ReplayControl;
import dev.miniwal.engine.spi.standby.Replicator;
import dev.miniwal.engine.spi.standby.ShippedLog;
import dev.miniwal.wal.spi.format.LogIdentity;
import java.util.Optional;

/** What a {@link Replicator} gets of a running engine. */
record OfferedLog(RunningEngine engine) implements ShippedLog {
    @Override
    public DataFiles files() {
        return engine.directory().files();
    }

    @Override
    public Settings settings() {
        return engine.directory().settings().get();
    }

    @Override
    public LogIdentity identity() {
        return engine.directory().control().data().identity();
    }

    @Override
    public Position flushed() {
        return engine.role().flushed();
    }

    @Override
    public boolean isWritingOn(int timeline) {
        return !engine.isInRecovery() && engine.primary().log().identity().timeline() == timeline;
    }

    @Override
    public long writtenLsn() {
        return engine.role().writtenLsn();
    }

    @Override
    public void awaitFlushPast(long lsn, long timeoutNanos) {
        engine.role().awaitFlushPast(lsn, timeoutNanos);
    }

    @Override
    public SlotTable slots() {
        return engine.shipping().slots();
    }

    @Override
    public Slot reserved(String name) {
        return engine.reservedSlot(name);
    }

    @Override
    public BaseBackup backup() {
        return engine.primary().backup();
    }

    @Override
    public Optional<ReplayControl> replay() {
        return engine.replay();
    }
}
