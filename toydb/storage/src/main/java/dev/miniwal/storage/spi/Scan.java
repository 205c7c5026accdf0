package dev.miniwal.storage.spi;

import org.jspecify.annotations.Nullable;

/** Rows in the order of their keys. It holds nothing between calls, so it can be left for any time, or for good. */
public interface Scan {
    /** Returns null at the end. The snapshot must still be open. */
    @Nullable
    StoredRow next();
}
