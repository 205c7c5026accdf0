/** Typed expressions, which are evaluated for each row, and the state of one run of a statement. */
@NullMarked
package dev.miniwal.database.internal.expression;

import org.jspecify.annotations.NullMarked;
