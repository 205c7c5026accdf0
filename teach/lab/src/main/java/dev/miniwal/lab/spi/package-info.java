/** What the lab offers the command line. */
@NullMarked
package dev.miniwal.lab.spi;

import org.jspecify.annotations.NullMarked;
