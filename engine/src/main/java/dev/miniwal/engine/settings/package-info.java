/**
 * Settings, with PostgreSQL's names, units and notation. A {@link dev.miniwal.engine.settings.Setting} declares one,
 * and {@link dev.miniwal.engine.settings.Settings} holds the values in force. Every type here is immutable and may be
 * shared between threads.
 */
@NullMarked
package dev.miniwal.engine.settings;

import org.jspecify.annotations.NullMarked;
