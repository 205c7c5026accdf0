/**
 * Transactional tables of bytes, on the log. Start at {@link dev.miniwal.storage.spi.Storage}.
 *
 * <p>Any call may throw {@code StorageException} (40P01 for a deadlock, 54000 for a limit) or {@code WalException}: a
 * {@code DamagedPageException}, a {@code DiskException} from a read, or an {@code EngineStoppedException}. After any
 * exception the transaction must be aborted.
 */
@NullMarked
package dev.miniwal.storage.spi;

import org.jspecify.annotations.NullMarked;
