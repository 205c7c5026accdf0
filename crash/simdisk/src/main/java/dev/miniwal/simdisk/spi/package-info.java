/** For tools that search a disk's crash states: which to try first, which were tried, and what a failure needs. */
@NullMarked
package dev.miniwal.simdisk.spi;

import org.jspecify.annotations.NullMarked;
