/** Connections: transactions and their states, settings, prepared statements and their results. */
@NullMarked
package dev.miniwal.database.internal.session;

import org.jspecify.annotations.NullMarked;
