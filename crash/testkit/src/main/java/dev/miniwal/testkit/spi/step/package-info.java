/** The steps of a scenario. Each is a value that can be read from a line, written as one, and performed. */
@NullMarked
package dev.miniwal.testkit.spi.step;

import org.jspecify.annotations.NullMarked;
