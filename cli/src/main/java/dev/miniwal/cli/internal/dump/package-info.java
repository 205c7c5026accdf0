/** The {@code dump} command: the log's records, laid out as {@code pg_waldump} does. */
@NullMarked
package dev.miniwal.cli.internal.dump;

import org.jspecify.annotations.NullMarked;
