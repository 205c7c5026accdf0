/** For JUnit extensions that build on the kit's own, such as Spring's. */
@NullMarked
package dev.miniwal.testkit.spi.extension;

import org.jspecify.annotations.NullMarked;
