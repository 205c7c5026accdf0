/**
 * A toy SQL database on the log. Start at {@link dev.miniwal.database.Database}; the connections, rows and errors that
 * it hands out are in {@code dev.miniwal.database.sql}.
 */
@NullMarked
package dev.miniwal.database;

import org.jspecify.annotations.NullMarked;
