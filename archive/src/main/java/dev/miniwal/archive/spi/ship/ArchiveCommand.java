package dev.miniwal.archive.spi.ship;

import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.WalException;
import java.nio.file.Path;

/** {@code archive_command}, whose exit status 0 is taken as a promise that the file is safe. */
public final class ArchiveCommand implements ArchiveTarget {
    private final ShellCommand command;

    public ArchiveCommand(Fuse fuse, Path root, String template) {
        this.command = new ShellCommand(fuse, root, template);
    }

    @Override
    public void store(Path file) {
        ShellCommand.Result result = command.run(file.getFileName().toString(), file);
        if (result.status() != 0) {
            throw new WalException(result.describe("archive_command"));
        }
    }
}
