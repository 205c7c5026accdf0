/** Checks of a directory that need to know SQL. */
@NullMarked
package dev.miniwal.database.spi.check;

import org.jspecify.annotations.NullMarked;
