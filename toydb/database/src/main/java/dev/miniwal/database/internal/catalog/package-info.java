/**
 * The schema model: immutable definitions with stable oids, how they are stored, and each session's copy of them. Start
 * at {@link dev.miniwal.database.internal.catalog.Catalog}.
 */
@NullMarked
package dev.miniwal.database.internal.catalog;

import org.jspecify.annotations.NullMarked;
