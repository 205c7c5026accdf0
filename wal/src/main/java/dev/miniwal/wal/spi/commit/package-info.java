/**
 * Transactions: their ids, and the steps of a commit. Start at {@link dev.miniwal.wal.spi.commit.TransactionWriter}.
 */
@NullMarked
package dev.miniwal.wal.spi.commit;

import org.jspecify.annotations.NullMarked;
