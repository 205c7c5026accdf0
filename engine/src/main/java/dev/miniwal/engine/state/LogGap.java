package dev.miniwal.engine.state;

import dev.miniwal.wal.Lsn;

/**
 * The stretch of log that a salvage gave up. Replay ends at {@code from}, and new records begin at {@code to}. Saved
 * state may hold changes from in between, and any number that those records gave out may be in use.
 */
public record LogGap(Lsn from, Lsn to) {}
