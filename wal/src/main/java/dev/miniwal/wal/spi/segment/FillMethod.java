package dev.miniwal.wal.spi.segment;

import dev.miniwal.wal.SegmentStatus.Origin;

/**
 * The four ways to give a new segment its size: {@code wal_init_zero} and {@code wal_init_fallocate}.
 *
 * <p>PostgreSQL 18 has the first of those settings only.
 */
public record FillMethod(boolean zeroFill, boolean fallocate) {
    static final FillMethod ZEROS = new FillMethod(true, false);

    Origin origin() {
        if (fallocate) {
            return zeroFill ? Origin.FALLOCATED_ZERO_FILLED : Origin.FALLOCATED;
        }
        return zeroFill ? Origin.ZERO_FILLED : Origin.SPARSE;
    }
}
