/** The built-in operators, functions, aggregates and views, and how a call finds its overload. */
@NullMarked
package dev.miniwal.database.internal.function;

import org.jspecify.annotations.NullMarked;
