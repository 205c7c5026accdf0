/** Rows as versions in a tree: reading, writing and locking them, and pruning those that nobody can see. */
@NullMarked
package dev.miniwal.storage.internal.row;

import org.jspecify.annotations.NullMarked;
