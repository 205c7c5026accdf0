/** Makes a recording, and proves that it is whole. */
@NullMarked
package dev.miniwal.recorder.internal.capture;

import org.jspecify.annotations.NullMarked;
