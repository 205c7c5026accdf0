/**
 * The steps that a plan is made of, one to a file. All operators of a statement work on one row, which has a slot for
 * each column of each relation. A scan fills its table's slots, so a join has nothing to copy, and a subquery finds the
 * outer query's columns in place. An operator that keeps rows saves the slots that are {@link
 * dev.miniwal.database.internal.operator.Carried}, and puts them back one row at a time.
 */
@NullMarked
package dev.miniwal.database.internal.operator;

import org.jspecify.annotations.NullMarked;
