/** What both sides share. */
@NullMarked
package dev.miniwal.replication.internal;

import org.jspecify.annotations.NullMarked;
