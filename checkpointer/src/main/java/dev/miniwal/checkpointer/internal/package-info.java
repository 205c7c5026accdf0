/**
 * {@link dev.miniwal.checkpointer.internal.Checkpointer} decides when to take a checkpoint,
 * {@link dev.miniwal.checkpointer.internal.CheckpointProtocol} takes it,
 * {@link dev.miniwal.checkpointer.internal.ControlFile} makes it count, and {@code Housekeeping} deals
 * with the segments that it frees.
 */
@NullMarked
package dev.miniwal.checkpointer.internal;

import org.jspecify.annotations.NullMarked;
