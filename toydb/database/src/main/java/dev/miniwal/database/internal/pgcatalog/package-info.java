/**
 * {@code pg_catalog} and {@code information_schema}: relations that are computed from the session's definitions at each
 * reading, and stored nowhere.
 */
@NullMarked
package dev.miniwal.database.internal.pgcatalog;

import org.jspecify.annotations.NullMarked;
