/**
 * The world that an engine is given: threads, time and randomness, real or decided by a seed. Only a test needs to
 * choose, and to hold threads at {@link dev.miniwal.wal.host.InjectionPoints}.
 */
@NullMarked
package dev.miniwal.wal.host;

import org.jspecify.annotations.NullMarked;
