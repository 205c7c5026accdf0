/**
 * The files of {@code pg_wal}. {@code SegmentMaker} makes one under a temporary name,
 * {@link dev.miniwal.wal.spi.segment.SegmentDirectory} gives it its name, {@code SegmentCatalog} knows whether
 * that name is durable yet, and {@link dev.miniwal.wal.spi.segment.SegmentSupply} hands it to the writer.
 */
@NullMarked
package dev.miniwal.wal.spi.segment;

import org.jspecify.annotations.NullMarked;
