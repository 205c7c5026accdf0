/**
 * Reads a log: ours, or one of PostgreSQL 15 to 18. {@link dev.miniwal.wal.spi.read.LogReader} joins pages into
 * records, {@code BodyDecoder} takes a record apart, and {@code RecordDescriptions} puts it into words.
 */
@NullMarked
package dev.miniwal.wal.spi.read;

import org.jspecify.annotations.NullMarked;
