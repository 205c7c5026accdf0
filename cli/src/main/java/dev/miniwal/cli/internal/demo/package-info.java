/** The {@code demo} command, and the child process that it kills. */
@NullMarked
package dev.miniwal.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
