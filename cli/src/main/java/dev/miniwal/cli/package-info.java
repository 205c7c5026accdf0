/** The entry point of the {@code miniwal} command. */
@NullMarked
package dev.miniwal.cli;

import org.jspecify.annotations.NullMarked;
