/** What the server offers to other modules. */
@NullMarked
package dev.miniwal.server.spi;

import org.jspecify.annotations.NullMarked;
