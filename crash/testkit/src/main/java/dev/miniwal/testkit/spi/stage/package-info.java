/** The world that a scenario acts on: one simulated disk, one seeded scheduler, and databases with their clients. */
@NullMarked
package dev.miniwal.testkit.spi.stage;

import org.jspecify.annotations.NullMarked;
