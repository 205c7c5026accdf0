/** Giving up a damaged log from its first bad record on, and recovering from what is left. */
@NullMarked
package dev.miniwal.engine.internal.salvage;

import org.jspecify.annotations.NullMarked;
