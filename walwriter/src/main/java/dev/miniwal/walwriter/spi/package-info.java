/** The two agents that work ahead of committers: one flushes the log, the other makes its next segments. */
@NullMarked
package dev.miniwal.walwriter.spi;

import org.jspecify.annotations.NullMarked;
