/** The primary's side: commands, the stream of log, and commits that wait for standbys. */
@NullMarked
package dev.miniwal.replication.internal.send;

import org.jspecify.annotations.NullMarked;
