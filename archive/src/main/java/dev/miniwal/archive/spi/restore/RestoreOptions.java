package dev.miniwal.archive.spi.restore;

import dev.miniwal.archive.spi.ship.ArchiveSource;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What the settings say of a recovery from an archive.
 *
 * @param archive asked each time, since a reload may name another
 * @param timeline {@code latest}, {@code current} or a number
 * @param archivesAgain whether restored files go to this directory's own archive too
 * @param hasPrimary whether a standby has a primary to stream from
 */
public record RestoreOptions(
        Supplier<Optional<ArchiveSource>> archive,
        RecoveryTarget target,
        String timeline,
        boolean archivesAgain,
        boolean hasPrimary) {}
