/** The settings of replication, and what it reports. */
@NullMarked
package dev.miniwal.replication.spi.status;

import org.jspecify.annotations.NullMarked;
