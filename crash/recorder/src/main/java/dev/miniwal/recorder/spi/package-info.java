/** What the commands need of the recorder: a search with progress, a check in the shell, and a listing. */
@NullMarked
package dev.miniwal.recorder.spi;

import org.jspecify.annotations.NullMarked;
