/** Typed tables and indexes over storage's ordered maps of bytes, and the encodings of their keys and rows. */
@NullMarked
package dev.miniwal.database.internal.table;

import org.jspecify.annotations.NullMarked;
