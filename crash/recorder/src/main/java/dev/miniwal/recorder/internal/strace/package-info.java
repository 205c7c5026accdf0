/** Runs a command under {@code strace}, and turns its text into calls. Nothing here knows what a call means. */
@NullMarked
package dev.miniwal.recorder.internal.strace;

import org.jspecify.annotations.NullMarked;
