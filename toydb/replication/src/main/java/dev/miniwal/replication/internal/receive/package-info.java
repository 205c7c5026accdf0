/** The standby's side. */
@NullMarked
package dev.miniwal.replication.internal.receive;

import org.jspecify.annotations.NullMarked;
