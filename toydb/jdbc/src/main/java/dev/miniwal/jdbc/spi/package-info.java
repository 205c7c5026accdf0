/** The databases that URLs have opened, for the test kit to crash. */
@NullMarked
package dev.miniwal.jdbc.spi;

import org.jspecify.annotations.NullMarked;
