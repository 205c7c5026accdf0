package dev.miniwal.checkpointer.internal.archive;

import dev.miniwal.host.spi.Host;
import dev.miniwal.wal.WalException;
import java.nio.file.Path;

/** {@code archive_command}, whose exit status 0 is taken as a promise that the file is safe. */
public final class ArchiveCommand implements ArchiveTarget {
    private final ShellCommand command;

    public ArchiveCommand(Host host, Path root, String template) {
        this.command = new ShellCommand(host, root, template);
    }

    @Override
    public void store(Path file) {
        ShellCommand.Result result = command.run(file.getFileName().toString(), file);
        if (result.status() != 0) {
            throw new WalException(result.describe("archive_command"));
        }
    }
}
