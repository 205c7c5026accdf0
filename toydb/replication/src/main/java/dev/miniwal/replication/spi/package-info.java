/** Physical replication, as the database and the server use it. */
@NullMarked
package dev.miniwal.replication.spi;

import org.jspecify.annotations.NullMarked;
