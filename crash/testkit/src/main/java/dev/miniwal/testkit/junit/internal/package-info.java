/** The parts of a crash test that need no JUnit: where to cut, the database's threads, and saved states. */
@NullMarked
package dev.miniwal.testkit.junit.internal;

import org.jspecify.annotations.NullMarked;
