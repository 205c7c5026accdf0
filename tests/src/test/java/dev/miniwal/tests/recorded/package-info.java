/** Real programs, recorded and crash-tested as a user would. */
@NullMarked
package dev.miniwal.tests.recorded;

import org.jspecify.annotations.NullMarked;
