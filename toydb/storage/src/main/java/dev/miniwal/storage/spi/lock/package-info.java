/** The ways to lock a table or a row, and how a wait for one ends. */
@NullMarked
package dev.miniwal.storage.spi.lock;

import org.jspecify.annotations.NullMarked;
