/** One B-tree in one file of pages. It knows nothing of transactions. */
@NullMarked
package dev.miniwal.database.internal.storage.tree;

import org.jspecify.annotations.NullMarked;
