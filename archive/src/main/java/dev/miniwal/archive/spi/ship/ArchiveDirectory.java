package dev.miniwal.archive.spi.ship;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.wal.WalException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** {@code archive_directory}: an archive that is a folder, filled by durable copies. A file in it never changes. */
public final class ArchiveDirectory implements ArchiveTarget, ArchiveSource {
    private final Disk disk;
    private final Path directory;

    public ArchiveDirectory(Disk disk, Path directory) {
        this.disk = disk.forCopies();
        this.directory = directory.normalize();
    }

    @Override
    public void store(Path file) {
        Path copy = directory.resolve(file.getFileName().toString());
        if (!disk.exists(directory)) {
            // Only the last level: if more is missing, the path is probably wrong or its volume not mounted.
            disk.perform("create", directory, () -> Files.createDirectory(directory));
        }
        if (!disk.exists(copy)) {
            disk.copy(file, copy);
        } else if (disk.perform("compare", copy, () -> Files.mismatch(file, copy)) >= 0) {
            throw new WalException(
                    "\"" + copy + "\" already exists with other content; do two databases share this archive?");
        } else {
            // An earlier try, or someone's cp, got this far, and may have stopped before its syncs.
            disk.syncFile(copy);
            disk.syncDirectory(directory);
        }
        Path parent = directory.getParent();
        if (parent != null && disk.mayChange(parent)) {
            disk.syncDirectory(parent);
        }
    }

    @Override
    public Optional<Path> fetch(String fileName) {
        return Optional.of(directory.resolve(fileName)).filter(disk::exists);
    }

    @Override
    public Optional<List<String>> list() {
        return Optional.of(disk.list(directory));
    }
}
