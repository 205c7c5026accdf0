/**
 * Recovery reads the log twice. The {@link dev.miniwal.engine.internal.recovery.Survey} finds its end, and with the
 * {@code WitnessSearch} decides whether that is a torn tail or damage; it writes nothing. Only then does
 * {@link dev.miniwal.engine.internal.recovery.Recovery} repair the tail and replay.
 */
@NullMarked
package dev.miniwal.engine.internal.recovery;

import org.jspecify.annotations.NullMarked;
