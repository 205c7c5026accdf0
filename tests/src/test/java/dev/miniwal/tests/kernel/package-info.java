/** The engine and the simulated disk, held to a real kernel: by {@code strace} on the host, and by cuts in a guest. */
@NullMarked
package dev.miniwal.tests.kernel;

import org.jspecify.annotations.NullMarked;
