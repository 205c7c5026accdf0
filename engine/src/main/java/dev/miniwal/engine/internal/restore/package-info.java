/**
 * Recovery from an archive. {@link dev.miniwal.engine.internal.restore.ArchiveRecovery} replays what a
 * {@code RestoreReader} gives it, along a {@code TimelineHistory} and up to a {@code RecoveryTarget}; then
 * {@link dev.miniwal.engine.internal.restore.Promotion} starts a new timeline.
 */
@NullMarked
package dev.miniwal.engine.internal.restore;

import org.jspecify.annotations.NullMarked;
