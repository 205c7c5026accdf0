/** Turns settings into what the modules below the engine read, which know nothing of names, units or files. */
@NullMarked
package dev.miniwal.engine.internal.options;

import org.jspecify.annotations.NullMarked;
