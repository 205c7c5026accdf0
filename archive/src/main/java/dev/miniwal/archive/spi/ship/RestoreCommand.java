package dev.miniwal.archive.spi.ship;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.Fuse;
import dev.miniwal.wal.WalException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code restore_command}, for which failing is the normal way to say that the archive lacks a file. */
public final class RestoreCommand implements ArchiveSource {
    /** Above this, the status is the shell's: the command was not found, or a signal ended it. */
    private static final int HIGHEST_OWN_STATUS = 125;

    private final Disk disk;
    private final ShellCommand command;
    private final Path fetched;
    private final Map<String, String> complaints = new HashMap<>();

    public RestoreCommand(Disk disk, Fuse fuse, Path root, String template) {
        this.disk = disk;
        this.command = new ShellCommand(fuse, root, template);
        this.fetched = root.resolve("pg_wal").resolve("RECOVERYXLOG");
    }

    @Override
    public Optional<Path> fetch(String fileName) {
        tidy();
        ShellCommand.Result result = command.run(fileName, fetched);
        if (result.status() > HIGHEST_OWN_STATUS) {
            // Taking this for the end of the archive would open a database that is short of data.
            throw new WalException("could not restore " + fileName + ": " + result.describe("restore_command"));
        }
        if (result.status() == 0 && disk.exists(fetched)) {
            complaints.remove(fileName);
            return Optional.of(fetched);
        }
        complaints.put(fileName, result.describe("restore_command"));
        return Optional.empty();
    }

    @Override
    public Optional<String> complaintAbout(String fileName) {
        return Optional.ofNullable(complaints.get(fileName));
    }

    @Override
    public Optional<List<String>> list() {
        return Optional.empty();
    }

    @Override
    public void tidy() {
        disk.delete(fetched);
    }
}
