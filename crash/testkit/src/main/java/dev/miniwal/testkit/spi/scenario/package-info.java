/** Scenario files: reading them, playing them a step at a time, and telling how they went. */
@NullMarked
package dev.miniwal.testkit.spi.scenario;

import org.jspecify.annotations.NullMarked;
