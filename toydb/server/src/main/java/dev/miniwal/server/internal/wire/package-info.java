/** Messages and values as bytes on a socket. */
@NullMarked
package dev.miniwal.server.internal.wire;

import org.jspecify.annotations.NullMarked;
