package dev.miniwal.wal.spi.write;

/**
 * The stretch of log that one inserter is filling. It belongs to that inserter, and is reused for its next record.
 *
 * <p>In PostgreSQL: what a holder of a {@code WALInsertLock} knows, with {@code insertingAt} for how far it has come.
 */
final class Reservation {
    /** The start of the record before this one. */
    long previousLsn;

    /** Where the reservation before this one ended. A page header may lie between this and the start. */
    long fromLsn;

    long startLsn;
    long endLsn;

    /** Where the next reservation begins: the record's end, or its segment's if the record is a SWITCH. */
    long toLsn;

    /** How far the inserter has come, so that the head of a long record can be written while its tail is copied. */
    volatile long copiedLsn;
}
