/** Follows Linux's rules for processes, descriptors and names, to turn system calls into the events of a recording. */
@NullMarked
package dev.miniwal.recorder.internal.kernel;

import org.jspecify.annotations.NullMarked;
