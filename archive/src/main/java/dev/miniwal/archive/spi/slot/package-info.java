/** Replication slots: named positions from which the log is kept for a reader. */
@NullMarked
package dev.miniwal.archive.spi.slot;

import org.jspecify.annotations.NullMarked;
