/** Reads the settings files and decides which value wins. Nothing here writes to disk. */
@NullMarked
package dev.miniwal.engine.internal.settings;

import org.jspecify.annotations.NullMarked;
