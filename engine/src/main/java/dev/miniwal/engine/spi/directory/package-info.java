/** What lies where in a data directory. */
@NullMarked
package dev.miniwal.engine.spi.directory;

import org.jspecify.annotations.NullMarked;
