package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.internal.CheckpointOptions;
import dev.miniwal.checkpointer.internal.ControlFile;
import dev.miniwal.checkpointer.internal.Housekeeping;
import dev.miniwal.checkpointer.internal.Keepers;
import dev.miniwal.checkpointer.internal.archive.ArchiveQueue;
import dev.miniwal.checkpointer.internal.archive.Archiver;
import dev.miniwal.checkpointer.internal.slot.SlotTable;
import dev.miniwal.engine.internal.commit.TransactionIds;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.internal.restore.Promotion;
import dev.miniwal.engine.settings.ArchiveSettings;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.engine.state.DurableState;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.internal.format.LogLayout;
import java.util.function.Supplier;

/** What an engine has whether it writes log or replays it. */
public record Parts(
        Host host,
        DataFiles files,
        LiveSettings settings,
        ControlFile control,
        DurableState state,
        StateBinding binding,
        TransactionIds ids,
        SlotTable slots,
        ArchiveQueue archiveQueue,
        Archiver archiver,
        Keepers keepers,
        Housekeeping housekeeping) {

    /** Reads the control file and the slots. It changes nothing, and starts no thread. */
    static Parts assemble(Host host, Recipe recipe, LiveSettings settings) {
        DataFiles files = recipe.files();
        ControlFile control = files.readControl(host.disk());
        TransactionIds ids = new TransactionIds();
        SlotTable slots = SlotTable.read(host, files.slots());
        boolean archiving = settings.get().get(ArchiveSettings.ARCHIVE_MODE) != ArchiveSettings.Mode.OFF;
        ArchiveQueue queue = new ArchiveQueue(host, files.wal(), archiving);
        Archiver archiver = new Archiver(host, queue, () -> Options.archiveTarget(settings.get(), host, files.root()));
        LogLayout layout = control.data().log().layout();
        Supplier<CheckpointOptions> options = () -> Options.checkpoint(settings.get());
        Keepers keepers = new Keepers(layout, slots, queue, archiver, options);
        Housekeeping housekeeping = new Housekeeping(host, keepers, queue, options);
        StateBinding binding = new StateBinding(host, recipe, settings, ids, control.data());
        return new Parts(
                host,
                files,
                settings,
                control,
                recipe.state(),
                binding,
                ids,
                slots,
                queue,
                archiver,
                keepers,
                housekeeping);
    }

    CheckpointOptions checkpointOptions() {
        return Options.checkpoint(settings.get());
    }

    Promotion promotion() {
        return new Promotion(host, files, archiveQueue);
    }
}
