/** The log's vocabulary: positions, records, safeguards and the ways in which it can fail. */
@NullMarked
package dev.miniwal.wal;

import org.jspecify.annotations.NullMarked;
