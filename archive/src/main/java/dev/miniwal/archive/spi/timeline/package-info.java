/** Timelines: the branches that a log grows each time it is recovered from an archive. */
@NullMarked
package dev.miniwal.archive.spi.timeline;

import org.jspecify.annotations.NullMarked;
