/** Transaction ids, and the steps of a commit: see {@link dev.miniwal.engine.internal.commit.TransactionWriter}. */
@NullMarked
package dev.miniwal.engine.internal.commit;

import org.jspecify.annotations.NullMarked;
