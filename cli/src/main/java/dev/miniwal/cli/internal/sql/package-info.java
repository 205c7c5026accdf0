/** The {@code sql} command: scripts, the shell, and results laid out as {@code psql} does. */
@NullMarked
package dev.miniwal.cli.internal.sql;

import org.jspecify.annotations.NullMarked;
