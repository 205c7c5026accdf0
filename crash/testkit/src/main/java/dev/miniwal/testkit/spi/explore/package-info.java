/** The crash explorer: it makes up scenarios as it plays them, and shrinks the first that breaks the contract. */
@NullMarked
package dev.miniwal.testkit.spi.explore;

import org.jspecify.annotations.NullMarked;
