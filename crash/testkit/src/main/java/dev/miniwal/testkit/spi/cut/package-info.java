/** Cuts the power under any running program, and checks what each cut can leave. It needs no JUnit. */
@NullMarked
package dev.miniwal.testkit.spi.cut;

import org.jspecify.annotations.NullMarked;
