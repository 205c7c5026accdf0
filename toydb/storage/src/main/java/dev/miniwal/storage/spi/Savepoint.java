package dev.miniwal.storage.spi;

/** A point in a transaction that it can go back to. */
public interface Savepoint {}
