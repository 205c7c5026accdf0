/**
 * {@link dev.miniwal.checkpointer.spi.Checkpointer} decides when to take a checkpoint,
 * {@link dev.miniwal.checkpointer.spi.CheckpointProtocol} takes it, {@link dev.miniwal.checkpointer.spi.ControlFile}
 * makes it count, and {@link dev.miniwal.checkpointer.spi.OldSegmentRemoval} deals with the segments that it frees.
 */
@NullMarked
package dev.miniwal.checkpointer.spi;

import org.jspecify.annotations.NullMarked;
