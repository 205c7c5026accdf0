/** The lab's HTTP server. */
@NullMarked
package dev.miniwal.lab.spi.web;

import org.jspecify.annotations.NullMarked;
