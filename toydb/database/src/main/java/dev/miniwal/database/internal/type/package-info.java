/**
 * Values, and how they are read, written, compared and cast.
 *
 * <p>Inside the database a value is a {@code Boolean}, {@code BigDecimal}, {@code byte[]}, {@code UUID}, {@link
 * dev.miniwal.database.internal.type.Interval} or {@link dev.miniwal.database.internal.type.ObjectName}; a {@code
 * String}, for text and JSON; a {@code List}, for an array or a record; a {@code Double}, for either float and for an
 * enum; or else a {@code Long}: every integer, a {@code pg_lsn}, a date, a time and a timestamp.
 */
@NullMarked
package dev.miniwal.database.internal.type;

import org.jspecify.annotations.NullMarked;
