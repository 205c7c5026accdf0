package dev.miniwal.wal.spi.read;

import dev.miniwal.host.spi.Disk;
import dev.miniwal.host.spi.DiskFile;
import dev.miniwal.wal.DiskException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The segments in a directory. The one last read stays open.
 *
 * <p>In PostgreSQL: {@code wal_segment_open} and {@code WALRead}.
 */
public final class DirectorySource implements SegmentSource {
    private final Disk disk;
    private final Path directory;
    private @Nullable DiskFile open;

    public DirectorySource(Disk disk, Path directory) {
        this.disk = disk;
        this.directory = directory;
    }

    @Override
    public List<String> fileNames() {
        return disk.list(directory);
    }

    @Override
    public int read(String fileName, int offset, ByteBuffer target) {
        Path path = directory.resolve(fileName);
        if (open == null || !open.path().equals(path)) {
            close();
            try {
                open = disk.open(path, StandardOpenOption.READ);
            } catch (DiskException e) {
                if (e.getCause() instanceof NoSuchFileException) {
                    return MISSING;
                }
                throw e;
            }
        }
        return open.read(target, offset);
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
