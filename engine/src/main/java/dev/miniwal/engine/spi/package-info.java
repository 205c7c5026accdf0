/** What the engine offers the modules above it, with no promise to users. */
@NullMarked
package dev.miniwal.engine.spi;

import org.jspecify.annotations.NullMarked;
