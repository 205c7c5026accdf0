/** JDBC URLs that open a database in the same JVM. Start at {@link dev.miniwal.jdbc.Driver}. */
@NullMarked
package dev.miniwal.jdbc;

import org.jspecify.annotations.NullMarked;
