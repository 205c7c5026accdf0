/** A file system that loses what a real disk may lose. Start at {@link dev.miniwal.simdisk.SimDisk}. */
@NullMarked
package dev.miniwal.simdisk;

import org.jspecify.annotations.NullMarked;
