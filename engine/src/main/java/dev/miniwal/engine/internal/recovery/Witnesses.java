package dev.miniwal.engine.internal.recovery;

import dev.miniwal.checkpointer.internal.ControlData;
import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.engine.internal.machine.SnapshotFile;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.LogRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers what the files of a data directory say of how far its log was flushed. */
public final class Witnesses {
    private Witnesses() {}

    public static Survey survey(Host host, DataFiles files, ControlData control, Consumer<LogRecord> visitor) {
        List<Witness> witnesses = new ArrayList<>();
        WitnessFile.read(host.disk(), files.root(), control.log()).ifPresent(witnesses::add);
        witnesses.add(new Witness("the saved state", SnapshotFile.lsnIn(host.disk(), files.snapshot())));
        witnesses.add(new Witness(
                "the segment's mark in archive_status",
                new ArchiveQueue(host, files.wal(), true).markedLsn(control.log()),
                false));
        return Survey.of(host, files.wal(), control, witnesses, visitor);
    }
}
