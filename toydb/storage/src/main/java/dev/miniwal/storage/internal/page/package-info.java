/** Pages: their layout, their files, the buffer pool, and how a change to them is logged and redone. */
@NullMarked
package dev.miniwal.storage.internal.page;

import org.jspecify.annotations.NullMarked;
