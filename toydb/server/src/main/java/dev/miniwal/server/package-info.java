/** PostgreSQL's wire protocol over a database. Start at {@link dev.miniwal.server.Server}. */
@NullMarked
package dev.miniwal.server;

import org.jspecify.annotations.NullMarked;
