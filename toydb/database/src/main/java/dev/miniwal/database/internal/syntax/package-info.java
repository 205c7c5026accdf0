/** From text to tokens to a syntax tree. Knows no table, function or type. */
@NullMarked
package dev.miniwal.database.internal.syntax;

import org.jspecify.annotations.NullMarked;
