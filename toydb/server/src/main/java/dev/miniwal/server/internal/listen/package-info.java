/** The threads: one that accepts and supervises, and one for each client. */
@NullMarked
package dev.miniwal.server.internal.listen;

import org.jspecify.annotations.NullMarked;
