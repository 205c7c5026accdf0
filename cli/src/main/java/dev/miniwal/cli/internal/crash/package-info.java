/** The commands that crash a simulated machine: by a scenario file, or by exploring. */
@NullMarked
package dev.miniwal.cli.internal.crash;

import org.jspecify.annotations.NullMarked;
