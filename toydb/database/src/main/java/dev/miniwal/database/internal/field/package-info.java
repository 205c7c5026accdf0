/** The fields that stored rows and definitions are made of. */
@NullMarked
package dev.miniwal.database.internal.field;

import org.jspecify.annotations.NullMarked;
