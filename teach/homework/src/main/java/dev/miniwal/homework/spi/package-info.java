/** Writes the handout, and grades what comes back. */
@NullMarked
package dev.miniwal.homework.spi;

import org.jspecify.annotations.NullMarked;
