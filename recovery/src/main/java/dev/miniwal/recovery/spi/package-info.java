/**
 * Recovery reads the log twice. {@link dev.miniwal.recovery.spi.LocalLog} finds its end, and decides whether that is a
 * torn tail or damage; it writes nothing. Only then does {@link dev.miniwal.recovery.spi.Recovery} repair the tail and
 * replay.
 */
@NullMarked
package dev.miniwal.recovery.spi;

import org.jspecify.annotations.NullMarked;
