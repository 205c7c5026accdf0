/**
 * Ships finished files out of {@code pg_wal}, and fetches them back. The
 * {@link dev.miniwal.archive.spi.ship.ArchiveQueue} says which are still to go, and the
 * {@link dev.miniwal.archive.spi.ship.Archiver} hands them to a directory or a command.
 */
@NullMarked
package dev.miniwal.archive.spi.ship;

import org.jspecify.annotations.NullMarked;
