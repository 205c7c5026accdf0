package dev.miniwal.recovery.spi;

import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.spi.read.LogEnd;

/**
 * The word of something outside the log on how far the log was flushed. A power cut tears only what was not flushed,
 * so a log that ends short of a witness is damaged.
 *
 * <p>PostgreSQL has none after a crash.
 *
 * @param name what speaks, as an error message calls it
 */
public record Witness(String name, long flushedLsn, boolean endsRecord) {
    /** A witness to the end of a record. */
    public Witness(String name, long flushedLsn) {
        this(name, flushedLsn, true);
    }

    /** A record that is flushed only in part may be torn, so for such a witness it matters where in it reading failed. */
    boolean contradicts(LogEnd end) {
        return flushedLsn > (endsRecord ? end.goodUpToLsn() : end.failedAtLsn());
    }

    String proof() {
        return name + " proves that the log was flushed up to " + Lsn.format(flushedLsn);
    }
}
