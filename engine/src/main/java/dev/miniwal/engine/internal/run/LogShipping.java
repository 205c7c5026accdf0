package dev.miniwal.engine.internal.run;

import dev.miniwal.archive.spi.restore.BackupHold;
import dev.miniwal.archive.spi.ship.ArchiveQueue;
import dev.miniwal.archive.spi.ship.Archiver;
import dev.miniwal.archive.spi.slot.SlotHold;
import dev.miniwal.archive.spi.slot.SlotTable;
import dev.miniwal.checkpointer.spi.LogHolder;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.settings.Settings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.spi.format.LogLayout;
import java.util.List;
import java.util.function.Supplier;

/** All that takes log elsewhere, or keeps it for that: the archiver, the slots and backups. */
public record LogShipping(Archiver archiver, SlotTable slots, SlotHold slotHold, BackupHold backupHold) {
    /** Reads the slots. It changes nothing, and starts no thread. */
    static LogShipping of(Host host, DataFiles files, LogLayout layout, Supplier<Settings> settings) {
        SlotTable slots = SlotTable.read(host.disk(), host.scheduler(), files.slots());
        boolean archiving = settings.get().get(ArchiveSettings.ARCHIVE_MODE) != ArchiveSettings.Mode.OFF;
        ArchiveQueue queue = new ArchiveQueue(host.disk(), host.scheduler(), files.wal(), archiving);
        Archiver archiver = new Archiver(
                host.disk(),
                host.scheduler(),
                host.clock(),
                host.fuse(),
                host.instruments(),
                queue,
                () -> Options.archiveTarget(settings.get(), host, files.root()));
        BackupHold backup = new BackupHold(layout);
        return new LogShipping(
                archiver,
                slots,
                new SlotHold(slots, layout, () -> Options.slotLimits(settings.get()), backup::fromLsn),
                backup);
    }

    ArchiveQueue queue() {
        return archiver.queue();
    }

    List<LogHolder> holders() {
        return List.of(backupHold, slotHold, archiver);
    }
}
