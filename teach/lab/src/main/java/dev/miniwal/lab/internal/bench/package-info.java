/** The simulated machine behind each tab, and the limits that it is held to. */
@NullMarked
package dev.miniwal.lab.internal.bench;

import org.jspecify.annotations.NullMarked;
