/** The events of a recording, and the file that holds them. */
@NullMarked
package dev.miniwal.recorder.internal.format;

import org.jspecify.annotations.NullMarked;
