/** A base backup, as a sequence of files. */
@NullMarked
package dev.miniwal.replication.spi.backup;

import org.jspecify.annotations.NullMarked;
