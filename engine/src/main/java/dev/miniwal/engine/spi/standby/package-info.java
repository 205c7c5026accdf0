/** What an engine offers to replication, and to a state that can be read during replay. */
@NullMarked
package dev.miniwal.engine.spi.standby;

import org.jspecify.annotations.NullMarked;
