/** The system calls: each is numbered, timed and traced, and may meet a fault or a crash. */
@NullMarked
package dev.miniwal.simdisk.internal.machine;

import org.jspecify.annotations.NullMarked;
