/** One B-tree in one file of pages. It knows nothing of transactions. */
@NullMarked
package dev.miniwal.storage.internal.tree;

import org.jspecify.annotations.NullMarked;
