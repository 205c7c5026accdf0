/**
 * What a checkpoint offers to the state that it saves. The status of slots and of the archive is here too, because it
 * was released under this name; the code behind it is in the module {@code archive}.
 */
@NullMarked
package dev.miniwal.checkpointer;

import org.jspecify.annotations.NullMarked;
