package dev.miniwal.database.spi;

/** A column as PostgreSQL's protocol describes it. The table and its column's number are 0 if it is computed. */
public record WireField(String name, int table, int column, int typeOid, int length, int modifier) {}
