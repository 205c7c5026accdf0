/** The statements that change definitions. They look their names up as they run. */
@NullMarked
package dev.miniwal.database.internal.ddl;

import org.jspecify.annotations.NullMarked;
