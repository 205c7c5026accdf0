/** A small shop and its repository tests, which the row {@code suite} of the benchmarks times. */
@NullMarked
package dev.miniwal.suite;

import org.jspecify.annotations.NullMarked;
