package dev.miniwal.walwriter.spi;

/**
 * How fast the log has grown lately: an average that forgets with a time constant of one second.
 *
 * <p>PostgreSQL estimates only the log between two checkpoints.
 */
final class WriteRate {
    private static final double MEMORY_NANOS = 1e9;

    private long sampledLsn;
    private long sampledNanos;
    private double bytesPerNano;

    WriteRate(long lsn, long nanos) {
        this.sampledLsn = lsn;
        this.sampledNanos = nanos;
    }

    void sample(long lsn, long nanos) {
        double elapsed = Math.max(1, nanos - sampledNanos);
        double weight = -StrictMath.expm1(-elapsed / MEMORY_NANOS);
        bytesPerNano += weight * ((lsn - sampledLsn) / elapsed - bytesPerNano);
        sampledLsn = lsn;
        sampledNanos = nanos;
    }

    /** The bytes that would be written in so much time. */
    long bytesIn(long nanos) {
        return (long) (bytesPerNano * nanos);
    }
}
