/** Crash testing on the simulated disk. */
@NullMarked
package dev.miniwal.testkit;

import org.jspecify.annotations.NullMarked;
