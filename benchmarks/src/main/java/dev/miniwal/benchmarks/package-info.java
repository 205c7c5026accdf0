/** Measurements. Each compares within one run, since runs on one machine can differ by a quarter. */
@NullMarked
package dev.miniwal.benchmarks;

import org.jspecify.annotations.NullMarked;
