/** The statements that write rows, and the constraints that each row must meet. */
@NullMarked
package dev.miniwal.database.internal.write;

import org.jspecify.annotations.NullMarked;
