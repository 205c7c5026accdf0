package dev.miniwal.engine.spi;

import dev.miniwal.archive.spi.restore.ArchiveRecovery;
import dev.miniwal.engine.spi.directory.DataFiles;
import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.host.Environment;
import java.nio.file.Path;

/** What the command line needs to know of a data directory beyond the API. */
public final class DataDirectories {
    private DataDirectories() {}

    /** Whether the directory is a backup or a standby, whose log is in an archive. */
    public static boolean recoversFromArchive(Path directory) {
        Disk disk = new Host(Environment.system()).disk();
        DataFiles files = new DataFiles(directory);
        return disk.exists(files.control())
                && ArchiveRecovery.isCalledFor(
                        disk, files.forRestores(), files.readControl(disk).data());
    }
}
