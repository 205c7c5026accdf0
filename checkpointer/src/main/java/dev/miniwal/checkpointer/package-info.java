/** What a checkpoint offers to the state that it saves. */
@NullMarked
package dev.miniwal.checkpointer;

import org.jspecify.annotations.NullMarked;
