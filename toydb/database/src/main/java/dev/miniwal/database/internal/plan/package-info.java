/**
 * Statements, bound and ready to run. There is nothing to choose between: a table is read in key order, over the part
 * of its primary key that the condition pins down.
 */
@NullMarked
package dev.miniwal.database.internal.plan;

import org.jspecify.annotations.NullMarked;
