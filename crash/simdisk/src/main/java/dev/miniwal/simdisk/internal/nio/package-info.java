/** The {@code java.nio.file} face of the system calls, with the argument checks of the JDK's own. */
@NullMarked
package dev.miniwal.simdisk.internal.nio;

import org.jspecify.annotations.NullMarked;
