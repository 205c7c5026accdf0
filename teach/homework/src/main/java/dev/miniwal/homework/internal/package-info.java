/** Runs a store on a simulated disk, cuts the power, and counts what it costs. */
@NullMarked
package dev.miniwal.homework.internal;

import org.jspecify.annotations.NullMarked;
