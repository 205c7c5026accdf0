/** One port in front of many databases, so that a client's open connections can be moved from one to another. */
@NullMarked
package dev.miniwal.testkit.spi.relay;

import org.jspecify.annotations.NullMarked;
