package dev.miniwal.wal.spi.write;

import static dev.miniwal.wal.spi.format.LogLayout.PAGE_SIZE;

import dev.miniwal.wal.SyncMethod;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The settings that the log reads.
 *
 * <p>PostgreSQL reads them from global variables.
 *
 * @param bufferBytes {@code wal_buffers}, a whole number of pages and at least two
 */
public record LogOptions(
        int bufferBytes,
        Supplier<SyncMethod> syncMethod,
        BooleanSupplier fullPageWrites,
        BooleanSupplier compressesImages) {
    public LogOptions(int bufferBytes, Supplier<SyncMethod> syncMethod, BooleanSupplier fullPageWrites) {
        this(bufferBytes, syncMethod, fullPageWrites, () -> false);
    }

    public LogOptions {
        if (bufferBytes < 2 * PAGE_SIZE || bufferBytes % PAGE_SIZE != 0) {
            throw new IllegalArgumentException("the log's buffers cannot be " + bufferBytes + " bytes");
        }
    }
}
