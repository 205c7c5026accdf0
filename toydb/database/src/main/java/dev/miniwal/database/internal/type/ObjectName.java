package dev.miniwal.database.internal.type;

/** A value of {@code regclass} or its kin: an object's number, which is shown as its name. */
public record ObjectName(long oid, String name) {}
