/**
 * Two ways to put state under the log. State that fits in memory registers {@link dev.miniwal.engine.state.RecordType}s
 * and a snapshot, and the engine does the rest. State with files of its own, such as a database's pages, implements
 * {@link dev.miniwal.engine.state.DurableState}.
 */
@NullMarked
package dev.miniwal.engine.state;

import org.jspecify.annotations.NullMarked;
