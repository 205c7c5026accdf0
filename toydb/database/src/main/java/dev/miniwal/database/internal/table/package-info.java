/** Typed tables over storage's ordered maps of bytes: definitions, the encodings of keys and rows, and constraints. */
@NullMarked
package dev.miniwal.database.internal.table;

import org.jspecify.annotations.NullMarked;
