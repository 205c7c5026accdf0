/** Statements that are bound and ready to run. */
@NullMarked
package dev.miniwal.database.internal.plan;

import org.jspecify.annotations.NullMarked;
