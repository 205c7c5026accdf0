/** The commands that hand out the homework, and grade it. */
@NullMarked
package dev.miniwal.cli.internal.homework;

import org.jspecify.annotations.NullMarked;
