/** What the database offers the server, the test kit and the command line. */
@NullMarked
package dev.miniwal.database.spi;

import org.jspecify.annotations.NullMarked;
