/**
 * What an engine runs on: threads, time, randomness and files. The engine and the database reach all of these through a
 * {@link dev.miniwal.host.spi.Host}, so neither knows whether its world is real or simulated.
 *
 * <p>One rule makes that work. A thread blocks only through the {@link dev.miniwal.wal.host.Scheduler}, so a
 * {@code synchronized} block never waits or touches a file; where that is needed, take a
 * {@link dev.miniwal.host.spi.Mutex}.
 */
@NullMarked
package dev.miniwal.host.spi;

import org.jspecify.annotations.NullMarked;
