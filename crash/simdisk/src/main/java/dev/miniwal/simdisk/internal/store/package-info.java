/** What the disk holds, which part of that is durable, and what a power cut may make of the rest. */
@NullMarked
package dev.miniwal.simdisk.internal.store;

import org.jspecify.annotations.NullMarked;
