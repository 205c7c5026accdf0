/** What every layer of the database shares. Nothing in or under this package is a promise. */
@NullMarked
package dev.miniwal.database.internal;

import org.jspecify.annotations.NullMarked;
