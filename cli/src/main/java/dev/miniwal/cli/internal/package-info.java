/** What the commands share: options, progress, and the way a failure is told. */
@NullMarked
package dev.miniwal.cli.internal;

import org.jspecify.annotations.NullMarked;
