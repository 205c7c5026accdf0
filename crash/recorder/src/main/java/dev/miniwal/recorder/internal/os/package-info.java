/** What both recording and checking need of Linux: ending processes, and clearing up after them. */
@NullMarked
package dev.miniwal.recorder.internal.os;

import org.jspecify.annotations.NullMarked;
