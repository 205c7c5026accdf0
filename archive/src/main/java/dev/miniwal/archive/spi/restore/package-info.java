/**
 * Backups, and recovery from an archive. {@link dev.miniwal.archive.spi.restore.ArchiveRecovery} replays what a
 * {@code RestoreReader} gives it, along a {@code TimelineHistory} and up to a {@code RecoveryTarget}; then
 * {@link dev.miniwal.archive.spi.restore.Promotion} starts a new timeline.
 */
@NullMarked
package dev.miniwal.archive.spi.restore;

import org.jspecify.annotations.NullMarked;
