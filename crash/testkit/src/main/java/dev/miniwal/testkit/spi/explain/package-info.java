/** Tells what a power cut took and why it could. It knows only the disk, so it serves any program. */
@NullMarked
package dev.miniwal.testkit.spi.explain;

import org.jspecify.annotations.NullMarked;
