package dev.miniwal.engine.internal.run;

import dev.miniwal.checkpointer.spi.CheckpointOptions;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.engine.internal.directory.DirectoryLock;
import dev.miniwal.engine.internal.options.LiveSettings;
import dev.miniwal.engine.internal.options.Options;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.recovery.spi.WitnessFile;
import dev.miniwal.wal.spi.format.LogLayout;

/** A data directory that an engine has locked, with its control file, its witness file and its settings. */
public record OpenDirectory(
        DataFiles files, DirectoryLock lock, ControlFile control, WitnessFile witness, LiveSettings settings) {
    LogLayout layout() {
        return control.data().identity().layout();
    }

    CheckpointOptions checkpointOptions() {
        return Options.checkpoint(settings.get());
    }
}
