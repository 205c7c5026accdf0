/** Stand-ins for PostgreSQL's system catalogs. */
@NullMarked
package dev.miniwal.server.internal.catalog;

import org.jspecify.annotations.NullMarked;
