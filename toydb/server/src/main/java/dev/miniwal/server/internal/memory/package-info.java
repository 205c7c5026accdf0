/** Sockets whose bytes never leave the JVM. */
@NullMarked
package dev.miniwal.server.internal.memory;

import org.jspecify.annotations.NullMarked;
