/** Runs PostgreSQL's background processes as Agrona agents, on threads that the scheduler starts. */
@NullMarked
package dev.miniwal.wal.internal.agent;

import org.jspecify.annotations.NullMarked;
