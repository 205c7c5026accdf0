package dev.miniwal.engine.spi.directory;

import dev.miniwal.archive.spi.restore.RestoreFiles;
import dev.miniwal.checkpointer.spi.ControlFile;
import dev.miniwal.engine.internal.settings.SettingsLoader;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.WalException;
import dev.miniwal.wal.spi.format.LogLayout;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/** The names in a data directory. */
public record DataFiles(Path root) {
    public DataFiles {
        root = absolute(root);
    }

    /** Under an ASCII locale Java misreads an accent in the working directory's name, and would work somewhere else. */
    public static Path absolute(Path path) {
        if (!path.isAbsolute()
                && path.getFileSystem().equals(FileSystems.getDefault())
                && System.getProperty("user.dir").contains("\uFFFD")) {
            throw new WalException(
                    "the working directory's name has characters that this locale cannot read; try LC_ALL=C.UTF-8");
        }
        return path.toAbsolutePath();
    }

    public Path wal() {
        return root.resolve("pg_wal");
    }

    public Path slots() {
        return root.resolve("pg_replslot");
    }

    public RestoreFiles forRestores() {
        return new RestoreFiles(root, wal(), control(), lock());
    }

    public Path control() {
        return root.resolve("miniwal.control");
    }

    /** The control file until the directory is complete. It marks whatever lies beside it as unfinished work. */
    public Path unfinishedControl() {
        return root.resolve("miniwal.control.init");
    }

    public Path lock() {
        return root.resolve("miniwal.lock");
    }

    public Path conf() {
        return root.resolve(SettingsLoader.CONF);
    }

    public Path autoConf() {
        return root.resolve(SettingsLoader.AUTO_CONF);
    }

    /** The state that record types keep, as of a checkpoint. */
    public Path snapshot() {
        return root.resolve("miniwal.snapshot");
    }

    /** Where a salvage keeps what it cuts from the log. */
    public Path salvaged() {
        return root.resolve("salvaged");
    }

    /** Reads the control file, or says why this is no data directory. */
    public ControlFile readControl(Disk disk) {
        if (!disk.exists(control())) {
            throw whyNotInitialized(disk);
        }
        return ControlFile.read(disk, control());
    }

    public WalException whyNotInitialized(Disk disk) {
        String reason;
        if (!disk.exists(root)) {
            reason = "it does not exist";
        } else if (disk.exists(unfinishedControl())) {
            reason = "its initialisation was cut short, and must be run again";
        } else if (holdsSegments(disk)) {
            reason = "it holds a log but no " + control().getFileName() + "; restore that file if you have a copy";
        } else {
            reason = "it has no " + control().getFileName();
        }
        return new WalException("\"" + root + "\" is not a usable data directory: " + reason);
    }

    public boolean holdsSegments(Disk disk) {
        return disk.exists(wal()) && disk.list(wal()).stream().anyMatch(LogLayout::isSegmentName);
    }

    /** Whether a checkpoint has saved a state here, so that its files must be there. */
    public boolean wasSavedBy(Disk disk, String state) {
        return readControl(disk).data().owner().hasSaved(state);
    }
}
