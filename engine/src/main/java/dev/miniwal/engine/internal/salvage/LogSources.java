package dev.miniwal.engine.internal.salvage;

import dev.miniwal.archive.spi.ship.ArchiveQueue;
import dev.miniwal.checkpointer.spi.ControlData;
import dev.miniwal.engine.internal.machine.SnapshotFile;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Host;
import dev.miniwal.recovery.spi.LocalLog;
import dev.miniwal.recovery.spi.RecordSource;
import dev.miniwal.recovery.spi.Survey;
import dev.miniwal.recovery.spi.Witness;
import dev.miniwal.recovery.spi.WitnessFile;
import dev.miniwal.wal.LogRecord;
import dev.miniwal.wal.spi.read.SegmentSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Chooses where the recovery of a data directory gets its records. */
public final class LogSources {
    private LogSources() {}

    /** The directory's own log: all of it, with every witness that its files offer, or what a salvage has left of it. */
    public static RecordSource of(Host host, DataFiles files, ControlData control) {
        if (control.cut().isPending()) {
            return new Salvaged(
                    new LocalLog(host.disk(), host.instruments(), files.wal(), control, List.of()), control.cut());
        }
        List<Witness> witnesses = new ArrayList<>();
        new WitnessFile(host.disk(), host.scheduler(), host.instruments(), files.root())
                .read(control.identity())
                .ifPresent(witnesses::add);
        witnesses.add(new Witness("the saved state", SnapshotFile.lsnIn(host.disk(), files.snapshot())));
        long markedLsn =
                new ArchiveQueue(host.disk(), host.scheduler(), files.wal(), true).markedLsn(control.identity());
        witnesses.add(new Witness("the segment's mark in archive_status", markedLsn, false));
        return new LocalLog(host.disk(), host.instruments(), files.wal(), control, witnesses);
    }

    private record Salvaged(LocalLog whole, ControlData.Cut cut) implements RecordSource {
        @Override
        public Survey survey(Consumer<LogRecord> visitor) {
            return whole.surveyUpTo(new Witness("an earlier salvage", cut.atLsn()), cut.resumeLsn(), visitor);
        }

        @Override
        public SegmentSource open() {
            return whole.open();
        }
    }
}
