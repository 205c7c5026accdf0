/** The commands that work on a data directory without starting an engine. */
@NullMarked
package dev.miniwal.cli.internal.directory;

import org.jspecify.annotations.NullMarked;
