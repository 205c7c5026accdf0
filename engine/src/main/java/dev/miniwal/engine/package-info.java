/**
 * A write-ahead log for anyone's state. {@link dev.miniwal.engine.Engine} is a running one;
 * {@link dev.miniwal.engine.DataDirectory} examines and salvages one that may not be.
 */
@NullMarked
package dev.miniwal.engine;

import org.jspecify.annotations.NullMarked;
