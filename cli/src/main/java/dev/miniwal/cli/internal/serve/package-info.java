/** The {@code serve} command. */
@NullMarked
package dev.miniwal.cli.internal.serve;

import org.jspecify.annotations.NullMarked;
