/** The interface that a student implements. */
@NullMarked
package dev.miniwal.homework;

import org.jspecify.annotations.NullMarked;
