package dev.miniwal.checkpointer;

import java.time.Instant;
import java.util.Optional;

/**
 * What the archiver has done since the engine opened.
 *
 * @param failure why the latest try failed, until one succeeds
 */
public record ArchiverStatus(
        long archivedCount,
        Optional<Attempt> lastArchived,
        long failedCount,
        Optional<Attempt> lastFailed,
        Optional<String> failure) {
    /** One try at one file. */
    public record Attempt(String fileName, Instant time) {}
}
