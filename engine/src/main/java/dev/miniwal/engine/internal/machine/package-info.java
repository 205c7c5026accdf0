/** Keeps state that is made of registered record types: applies each change exactly once, and snapshots the result. */
@NullMarked
package dev.miniwal.engine.internal.machine;

import org.jspecify.annotations.NullMarked;
