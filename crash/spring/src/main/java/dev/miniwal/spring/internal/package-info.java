/** How a Spring context gets its database, and each test a fork of it. */
@NullMarked
package dev.miniwal.spring.internal;

import org.jspecify.annotations.NullMarked;
