/** The server in a real container, killed and run out of space. */
@NullMarked
package dev.miniwal.tests.container;

import org.jspecify.annotations.NullMarked;
