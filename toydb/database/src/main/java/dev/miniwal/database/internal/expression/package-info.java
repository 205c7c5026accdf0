/** Turns written expressions into typed trees, once, and evaluates those for each row. */
@NullMarked
package dev.miniwal.database.internal.expression;

import org.jspecify.annotations.NullMarked;
