/** Crash tests for any program: record what it does to a directory, and cut the power in the recording. */
@NullMarked
package dev.miniwal.recorder;

import org.jspecify.annotations.NullMarked;
