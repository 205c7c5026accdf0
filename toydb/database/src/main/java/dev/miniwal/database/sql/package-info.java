/** What SQL is run through, and what comes back. Start at {@link dev.miniwal.database.sql.Connection}. */
@NullMarked
package dev.miniwal.database.sql;

import org.jspecify.annotations.NullMarked;
