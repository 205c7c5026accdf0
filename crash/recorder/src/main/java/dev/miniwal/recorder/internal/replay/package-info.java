/** Plays a recording on the simulated disk, and turns what that disk holds into a real directory. */
@NullMarked
package dev.miniwal.recorder.internal.replay;

import org.jspecify.annotations.NullMarked;
