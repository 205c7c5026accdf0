/** What a client asks once it is in: simple queries, extended queries and COPY. */
@NullMarked
package dev.miniwal.server.internal.query;

import org.jspecify.annotations.NullMarked;
