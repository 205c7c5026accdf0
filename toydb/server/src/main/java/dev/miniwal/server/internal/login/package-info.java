/** From a new socket to a client that is let in. */
@NullMarked
package dev.miniwal.server.internal.login;

import org.jspecify.annotations.NullMarked;
