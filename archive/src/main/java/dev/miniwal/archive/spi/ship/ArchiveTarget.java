package dev.miniwal.archive.spi.ship;

import java.nio.file.Path;

/** Where the archiver puts files. */
public interface ArchiveTarget {
    /** Returns once the file is safe in the archive, or throws. A crash can bring the same file a second time. */
    void store(Path file);
}
