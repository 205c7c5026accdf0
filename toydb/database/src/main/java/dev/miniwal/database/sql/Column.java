package dev.miniwal.database.sql;

/**
 * A column of a result.
 *
 * @param modifier the length or precision, as in {@code varchar(20)}, in PostgreSQL's encoding; -1 if there is none
 */
public record Column(String name, SqlType type, int modifier) {}
