package dev.miniwal.database.sql;

/**
 * A message from a statement that did not fail.
 *
 * @param severity {@code NOTICE} or {@code WARNING}
 */
public record Notice(String severity, String sqlState, String message) {}
