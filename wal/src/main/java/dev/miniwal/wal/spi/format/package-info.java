/** The bytes of PostgreSQL 18's log, shared by the reader and the inserter. All integers are little-endian. */
@NullMarked
package dev.miniwal.wal.spi.format;

import org.jspecify.annotations.NullMarked;
