/** Puts the modules together: {@link dev.miniwal.engine.internal.run.Startup} makes a running engine. */
@NullMarked
package dev.miniwal.engine.internal.run;

import org.jspecify.annotations.NullMarked;
