/** What a checkpoint offers to the state that it saves, and what holds segments back from it: slots and the archive. */
@NullMarked
package dev.miniwal.checkpointer;

import org.jspecify.annotations.NullMarked;
