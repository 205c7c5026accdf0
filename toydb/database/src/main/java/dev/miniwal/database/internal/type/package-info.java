/**
 * Values, and how they are read, written, compared and cast.
 *
 * <p>Inside the database a value is a {@code Boolean}, {@code BigDecimal}, {@code Double}, {@code String}, {@code
 * byte[]} or {@code UUID}, or else a {@code Long}: every integer, a {@code pg_lsn}, and a timestamp as microseconds
 * since 2000.
 */
@NullMarked
package dev.miniwal.database.internal.type;

import org.jspecify.annotations.NullMarked;
