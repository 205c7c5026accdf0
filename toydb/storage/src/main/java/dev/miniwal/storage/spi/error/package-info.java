/** How storage fails. */
@NullMarked
package dev.miniwal.storage.spi.error;

import org.jspecify.annotations.NullMarked;
