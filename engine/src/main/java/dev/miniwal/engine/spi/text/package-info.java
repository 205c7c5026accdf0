/** Reading the text files that people write: settings, SQL and scenarios. */
@NullMarked
package dev.miniwal.engine.spi.text;

import org.jspecify.annotations.NullMarked;
