/** Which transactions run and which committed, what a statement sees of them, and who waits for whom. */
@NullMarked
package dev.miniwal.storage.internal.transaction;

import org.jspecify.annotations.NullMarked;
