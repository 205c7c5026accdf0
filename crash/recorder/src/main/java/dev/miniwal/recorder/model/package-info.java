/** What the recorder gives back. */
@NullMarked
package dev.miniwal.recorder.model;

import org.jspecify.annotations.NullMarked;
