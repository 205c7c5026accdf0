/** How two databases reach each other, and the messages that pass between them. */
@NullMarked
package dev.miniwal.replication.spi.link;

import org.jspecify.annotations.NullMarked;
