/**
 * Transactional tables of bytes, on the log. Start at {@link dev.miniwal.database.internal.storage.Storage}.
 *
 * <p>Any call may throw {@code SqlException} (40P01 for a deadlock, 54000 for a limit) or {@code WalException}: a
 * {@code DamagedPageException}, a {@code DiskException} from a read, or an {@code EngineStoppedException}. After any
 * exception the transaction must be aborted.
 */
@NullMarked
package dev.miniwal.database.internal.storage;

import org.jspecify.annotations.NullMarked;
