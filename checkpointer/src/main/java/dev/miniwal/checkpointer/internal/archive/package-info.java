/**
 * Ships finished files out of {@code pg_wal}, and fetches them back. The
 * {@link dev.miniwal.checkpointer.internal.archive.ArchiveQueue} says which are still to go, and the
 * {@link dev.miniwal.checkpointer.internal.archive.Archiver} hands them to a directory or a command.
 */
@NullMarked
package dev.miniwal.checkpointer.internal.archive;

import org.jspecify.annotations.NullMarked;
