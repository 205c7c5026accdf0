/** The lessons that come in the jar. */
@NullMarked
package dev.miniwal.lab.spi.lesson;

import org.jspecify.annotations.NullMarked;
