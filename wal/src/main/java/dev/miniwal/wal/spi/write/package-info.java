/**
 * A record's way to the disk: {@code RecordAssembler} builds it, {@code Reservations} gives it a place,
 * {@code Inserter} copies it into the {@code PageRing}, {@code GroupCommit} picks one thread to flush for all, and
 * {@code LogWriter} writes and syncs. {@link dev.miniwal.wal.spi.write.Log} is the front for them.
 *
 * <p>Four positions follow each other and only ever advance: flushed &le; written &le; copied &le; reserved.
 */
@NullMarked
package dev.miniwal.wal.spi.write;

import org.jspecify.annotations.NullMarked;
