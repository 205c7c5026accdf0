/** Chooses which crash states of a recording to check, and explains one that fails. */
@NullMarked
package dev.miniwal.recorder.internal.search;

import org.jspecify.annotations.NullMarked;
