/** The data directory: what lies where in it, how it is made, and the lock that keeps a second engine out. */
@NullMarked
package dev.miniwal.engine.internal.directory;

import org.jspecify.annotations.NullMarked;
