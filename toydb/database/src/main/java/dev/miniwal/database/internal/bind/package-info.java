/**
 * Looks up the names of a statement and settles its types. Start at {@link
 * dev.miniwal.database.internal.bind.Binding}.
 */
@NullMarked
package dev.miniwal.database.internal.bind;

import org.jspecify.annotations.NullMarked;
