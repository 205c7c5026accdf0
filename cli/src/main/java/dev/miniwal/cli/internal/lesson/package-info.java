/** A lesson, walked through in the terminal. */
@NullMarked
package dev.miniwal.cli.internal.lesson;

import org.jspecify.annotations.NullMarked;
