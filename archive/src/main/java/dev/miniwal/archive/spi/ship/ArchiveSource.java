package dev.miniwal.archive.spi.ship;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where recovery gets files. */
public interface ArchiveSource {
    /** A path at which the file can be read until the next call, or nothing if the archive lacks it. */
    Optional<Path> fetch(String fileName);

    /** All the names in the archive, if it can tell. */
    Optional<List<String>> list();

    /** What the archive said when it last failed to give a file. */
    default Optional<String> complaintAbout(String fileName) {
        return Optional.empty();
    }

    /** Deletes whatever {@link #fetch} left behind. */
    default void tidy() {}
}
