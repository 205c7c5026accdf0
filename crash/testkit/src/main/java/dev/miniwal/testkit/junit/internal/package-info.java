/** The parts of a crash test that need no JUnit: where to cut, which states to check, and how to run repeatably. */
@NullMarked
package dev.miniwal.testkit.junit.internal;

import org.jspecify.annotations.NullMarked;
