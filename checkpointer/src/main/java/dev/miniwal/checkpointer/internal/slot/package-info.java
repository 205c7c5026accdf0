/** Replication slots: named positions from which the log is kept for a reader. */
@NullMarked
package dev.miniwal.checkpointer.internal.slot;

import org.jspecify.annotations.NullMarked;
